// Calls between a page and its worker, in either direction. They arrive in the order in which they were made.

interface Port {
  postMessage(message: Message): void;
  onmessage: ((event: MessageEvent<Message>) => void) | null;
}

type Message = { id: number; name: string; args: unknown[] } | { id: number; value: unknown } | { id: number; error: unknown };
type Api = Record<string, (...args: never[]) => unknown>;

/** One end, which serves some calls of its own and makes those of the `Other`. */
export class Link<Other extends Api> {
  readonly #waiting = new Map<number, { resolve(value: never): void; reject(error: unknown): void }>();
  #lastId = 0;
  #failure: Error | undefined;

  constructor(
    readonly port: Port,
    own: Api,
  ) {
    port.onmessage = async ({ data }) => {
      const { id } = data;
      if ("name" in data) {
        try {
          port.postMessage({ id, value: await own[data.name](...(data.args as never[])) });
        } catch (error) {
          port.postMessage({ id, error });
        }
        return;
      }
      if ("error" in data) this.#waiting.get(id)?.reject(data.error);
      else this.#waiting.get(id)?.resolve(data.value as never);
      this.#waiting.delete(id);
    };
  }

  call<Name extends keyof Other & string>(
    name: Name,
    ...args: Parameters<Other[Name]>
  ): Promise<Awaited<ReturnType<Other[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      const id = ++this.#lastId;
      this.port.postMessage({ id, name, args });
      this.#waiting.set(id, { resolve, reject });
    });
  }

  /** Rejects every call that waits, and all later ones. */
  fail(failure: Error): void {
    this.#failure ??= failure;
    for (const { reject } of this.#waiting.values()) reject(failure);
    this.#waiting.clear();
  }
}
