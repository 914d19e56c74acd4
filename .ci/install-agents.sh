# Defines install_agents FOLDER NAME…, which installs each agent's latest release into FOLDER/NAME/bin unless it is there.
install_agents() {
  local folder=$1 name
  shift
  for name in "$@"; do
    [ -e "$folder/$name/installed" ] && continue
    case $name in
      mini-swe-agent) from_pypi "$folder" "$name" mini-swe-agent ;;
      aider) from_pypi "$folder" "$name" aider-chat ;;
      openhands) from_pypi "$folder" "$name" openhands-sdk openhands-tools ;;
      autogen) from_pypi "$folder" "$name" autogen-agentchat 'autogen-ext[openai]' ;;
      codex) from_npm "$folder" "$name" @openai/codex ;;
      opencode) from_npm "$folder" "$name" opencode-ai ;;
      claude-code) from_npm "$folder" "$name" @anthropic-ai/claude-code ;;
      copilot-cli) from_npm "$folder" "$name" @github/copilot ;;
      qwen-code) from_npm "$folder" "$name" @qwen-code/qwen-code ;;
      pi) from_npm "$folder" "$name" @mariozechner/pi-coding-agent ;;
      gemini-cli) from_npm "$folder" "$name" @google/gemini-cli ;;
      llm) from_pypi "$folder" "$name" llm ;;
      llama.cpp)
        micromamba create -qy -p "$folder/$name" -c conda-forge 'llama.cpp=*=cpu*'
        from_pypi "$folder" gguf gguf huggingface_hub safetensors
        "$folder/gguf/bin/python" .ci/make-gguf.py "$folder/$name/model.gguf"
        ;;
    esac
    touch "$folder/$name/installed"
  done
}

# The agents need Python 3.12: OpenHands runs on nothing older, and Aider on nothing newer.
from_pypi() {
  local folder=$1 name=$2
  shift 2
  local tools=$folder/python/bin
  [ -e "$tools/python" ] || micromamba create -qy -p "$folder/python" -c conda-forge python=3.12 pip
  [ -e "$tools/uv" ] || "$tools/python" -m pip install -q --root-user-action=ignore uv
  "$tools/uv" venv -q --clear --python "$tools/python" "$folder/$name"
  "$tools/uv" pip install -q --compile-bytecode --python "$folder/$name/bin/python" "$@"
}

from_npm() {
  npm install --silent --global --prefix "$1/$2" --allow-scripts="$3" "$3"
}
