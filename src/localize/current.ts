import { contentKey } from "../io/hash.ts";
import { labelsOf } from "../store/labels.ts";
import { Store } from "../store/store.ts";
import { storedSubjects } from "../store/subjects.ts";

/** Opens a store whose results are about to be read. */
export async function currentStore(folder: string | undefined): Promise<Store> {
  const store = new Store(folder);
  await followJournal(store);
  return store;
}

/**
 * Works out again each stored result whose decisions are no longer the journal's, and tells whether there was one.
 * Everything that reads results calls this first, so it does not matter who wrote the journal, or whether they were killed.
 */
export async function followJournal(store: Store): Promise<boolean> {
  const labels = labelsOf(store.journal);
  for (let isChanged = false; ; isChanged = true) {
    const outdated = (await storedSubjects(store)).flatMap((subject) => {
      const review = labels.reviewOf(subject, subject);
      return subject.wasRead && contentKey(review) !== contentKey(subject.review) ? { ...subject, review } : [];
    });
    if (outdated.length === 0) return isChanged;
    await (await import("./recompute.ts")).recompute(store, outdated);
  }
}
