/** Runs requests one after another, in the order in which the maker made them. */
export class RequestQueue {
  private last: Promise<unknown> = Promise.resolve();
  private readonly waiting = new Set<Promise<boolean>>();
  private readonly newest = new Map<string, unknown>();

  /** Of the requests of one `gesture` that wait, only the newest is sent. */
  add(send: () => Promise<unknown>, gesture = ""): Promise<void> {
    this.newest.set(gesture, send);
    const answered = this.last.then(async () => {
      if (!gesture || this.newest.get(gesture) === send) await send();
    });
    const worked = answered.then(
      () => true,
      () => false,
    );
    this.waiting.add(worked);
    this.last = worked.then(() => this.waiting.delete(worked));
    return answered;
  }

  /** Waits for all that has been added so far, and says whether all of it succeeded. */
  async settled(): Promise<boolean> {
    return (await Promise.all(this.waiting)).every(Boolean);
  }
}
