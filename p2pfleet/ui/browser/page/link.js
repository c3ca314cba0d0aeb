// The link to the program, over plain requests. One is always open: it brings any input, and its
// answer is the next scene. After a cut the link comes back by itself.

/** @import { Particulars, Reason, Scene } from "./types.js" */

const SILENCE = 6000; // ms. The program answers within three seconds, even with nothing to say.
const SLOW = 2500; // ms without an answer to input, after which the player is told
const STALE = 2000; // ms, after which input that could not be sent is dropped
const [FIRST_RETRY, LAST_RETRY] = [100, 2000]; // ms
const MOST_KEYS = 4;
const MOST_WAITING = 100; // inputs
const MOST_BYTES = 3800; // of input in one request
const KEY_MARK = "key=";

/**
 * Returns a value from the origin's storage, after storing `value` there if that is given.
 * A cookie would also go to every other server on that machine.
 * A browser may refuse the storage, and the page then works until it is reloaded.
 * @param {string} name
 * @param {string} [value]
 */
export function stored(name, value) {
  try {
    if (value !== undefined) localStorage.setItem(name, value);
    return localStorage.getItem(name);
  } catch {
    return null;
  }
}

function randomWord() {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

class TurnedAway extends Error {
  /** @param {Reason} reason */
  constructor(reason) {
    super(reason);
    this.reason = reason;
  }
}

/** @typedef {{scene(scene: Scene): void, lost(): void, reconnected(): void, closed(reason: Reason): void}} Listener */

export class Link {
  /** @type {{input: object, at: number}[]} */
  #waiting = [];
  /** @type {{abort: AbortController, bringsInput: boolean} | null} */
  #request = null;
  #tab = randomWord();
  #keys = stored("keys")?.split(" ") ?? [];
  #code = "";
  #key = ""; // once the program has accepted it
  #seen = "";
  #serial = 0;
  #stopped = false;
  #retry = FIRST_RETRY;
  #timer = 0;
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    const fragment = location.hash.slice(1, 100);
    const carried = fragment.match(`^${KEY_MARK}([0-9a-f]{48})$`)?.[1];
    const scanned = carried ? "" : fragment;
    this.#code = scanned || (stored("code") ?? "");
    // A key in the address comes last, so that another player's link cannot displace this seat.
    if (carried) this.#keep([...this.#keys.slice(0, MOST_KEYS - 1), carried]);
    else if (scanned || !this.#keys.length) this.#keep([randomWord(), ...this.#keys]);
    const wake = () => this.#stopped || this.#ask();
    document.addEventListener("visibilitychange", wake);
    addEventListener("online", wake);
    addEventListener("hashchange", () => location.reload()); // a new code, opened in the same tab
    this.#ask();
  }

  /** Takes the seat again, from another tab. */
  connect() {
    [this.#stopped, this.#key, this.#seen] = [false, "", ""];
    this.#ask();
  }

  /**
   * @param {string} moment
   * @param {string} name
   * @param {Particulars} [particulars]
   */
  send(moment, name, particulars) {
    if (this.#stopped || this.#waiting.length >= MOST_WAITING) return;
    const input = { serial: ++this.#serial, moment, name, ...particulars };
    this.#waiting.push({ input, at: performance.now() });
    if (!this.#request?.bringsInput) this.#ask();
  }

  /**
   * Makes a request of its own for the seat, beside the one that is always open.
   * @param {string} path
   * @param {Blob} [body]
   */
  transfer(path, body) {
    return fetch(path, { method: "POST", headers: { "Seat-Key": this.#key }, body });
  }

  /** Forgets the input that has not been sent, so that none of it acts long after it was made. */
  dropInput() {
    this.#waiting = [];
  }

  /** Opens a request. The answer to any earlier one is ignored, and the program soon ends it. */
  async #ask() {
    clearTimeout(this.#timer);
    const inputs = this.#nextInputs();
    const request = { abort: new AbortController(), bringsInput: inputs.length > 0 };
    this.#request = request;
    const silence = setTimeout(() => request.abort.abort(), SILENCE);
    if (request.bringsInput) this.#timer = setTimeout(() => this.#listener.lost(), SLOW);
    try {
      if (!this.#key) await this.#enter(request.abort.signal);
      const body = { tab: this.#tab, seen: this.#seen, inputs, hidden: document.hidden };
      const answer = await this.#post("/exchange", body, request.abort.signal);
      if (request === this.#request) this.#receive(answer, inputs);
    } catch (error) {
      if (request === this.#request) this.#fail(error);
    } finally {
      clearTimeout(silence);
    }
  }

  #nextInputs() {
    const inputs = this.#waiting.map(({ input }) => input);
    while (inputs.length > 1 && new Blob([JSON.stringify(inputs)]).size > MOST_BYTES) inputs.pop();
    return inputs;
  }

  /** @param {AbortSignal} signal */
  async #enter(signal) {
    const hello = { tab: this.#tab, keys: this.#keys, code: this.#code };
    const { key, portable } = await this.#post("/enter", hello, signal);
    this.#key = key;
    stored("code", this.#code); // a tournament's code lets in a page that has given no name yet
    this.#keep([key]);
    // A scanner's own window shares no storage with the browser that it hands the address to.
    history.replaceState(history.state, "", portable ? `/#${KEY_MARK}${key}` : "/");
  }

  /**
   * Returns the answer's JSON, or null if it is empty.
   * @param {string} path
   * @param {object} body
   * @param {AbortSignal} signal
   */
  async #post(path, body, signal) {
    const headers = { "Seat-Key": this.#key };
    const answer = await fetch(path, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
      signal,
    });
    if (answer.status === 403) throw new TurnedAway((await answer.json()).reason);
    if (!answer.ok) throw new Error(answer.statusText);
    return answer.status === 204 ? null : answer.json();
  }

  /**
   * @param {{tag: string, scene: Scene} | null} answer
   * @param {object[]} taken the inputs that its request brought
   */
  #receive(answer, taken) {
    this.#waiting = this.#waiting.filter(({ input }) => !taken.includes(input));
    this.#retry = FIRST_RETRY;
    this.#seen = answer?.tag ?? this.#seen;
    this.#listener.reconnected();
    if (answer) this.#listener.scene(answer.scene);
    this.#ask(); // even for the last scene, since the program waits to hear that it has arrived
    if (answer?.scene.over) this.#stop();
  }

  /** @param {unknown} error */
  #fail(error) {
    if (error instanceof TurnedAway && error.reason === "no_seat" && this.#key) {
      this.#key = ""; // the code may still be good
    } else if (error instanceof TurnedAway) {
      this.#stop();
      this.#listener.closed(error.reason);
      return;
    }
    clearTimeout(this.#timer);
    [this.#request, this.#seen] = [null, ""]; // so that the next answer comes at once
    this.#listener.lost();
    this.#timer = setTimeout(() => {
      this.#waiting = this.#waiting.filter(({ at }) => performance.now() - at < STALE);
      this.#ask();
    }, this.#retry);
    this.#retry = Math.min(2 * this.#retry, LAST_RETRY);
  }

  #stop() {
    clearTimeout(this.#timer);
    [this.#stopped, this.#request, this.#waiting] = [true, null, []];
  }

  /** @param {string[]} keys */
  #keep(keys) {
    this.#keys = [...new Set(keys)].slice(0, MOST_KEYS);
    stored("keys", this.#keys.join(" "));
  }
}
