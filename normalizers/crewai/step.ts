/** A step is what CrewAI prints for one response, or for the start of a task, in any of its styles. */
export interface Step {
  line: number;
  agent?: string;
  task?: string;
  thought?: string;
  tool?: string;
  input?: string;
  output?: string;
  isError?: boolean;
  answer?: string;
  /** The input was wrapped to a terminal's width, so the spaces at its line breaks are guessed. */
  isWrapped?: boolean;
}
