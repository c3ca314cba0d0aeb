// The one connection to the program. It comes back by itself, and sends again what may be lost.

/** @import { Particulars, Scene } from "./types.js" */

/** The codes of `Closed` in `server.py`. */
export const CLOSED = { refused: 4001, otherTab: 4002, newCode: 4003 };
const SILENCE = 5000; // ms. The program sends every two seconds, and iOS may never report a close.
const [FIRST_RETRY, LAST_RETRY] = [100, 2000]; // ms
const MOST_KEYS = 4;
const MOST_UNACKNOWLEDGED = 100;

/**
 * The origin's storage: a cookie would also go to every other server on that machine.
 * A browser may refuse it, and the page then works until it is reloaded.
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

function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {{serial: number}[]} */
  #unacknowledged = [];
  #code = location.hash.slice(1, 100);
  #keys = stored("keys")?.split(" ") ?? [];
  #serial = 0;
  #seated = false;
  #stopped = false;
  #retry = FIRST_RETRY;
  #timer = 0;
  #listener;

  /** @param {{scene(scene: Scene): void, lost(): void, reconnected(): void, closed(code: number): void}} listener */
  constructor(listener) {
    this.#listener = listener;
    if (this.#code || !this.#keys.length) this.#keep([newKey(), ...this.#keys].slice(0, MOST_KEYS));
    const wake = () => document.hidden || this.#stopped || this.connect();
    document.addEventListener("visibilitychange", wake);
    addEventListener("online", wake);
    addEventListener("hashchange", () => location.reload()); // a new code, opened in the same tab
    this.connect();
  }

  connect() {
    this.#drop();
    this.#stopped = false;
    const socket = new WebSocket(`ws://${location.host}/socket`);
    socket.onopen = () => socket.send(JSON.stringify({ keys: this.#keys, code: this.#code }));
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = ({ code }) => {
      if (!Object.values(CLOSED).includes(code)) return this.#lose();
      this.stop();
      this.#listener.closed(code);
    };
    this.#socket = socket;
    this.#expect();
  }

  stop() {
    this.#drop();
    this.#stopped = true;
    this.#unacknowledged = [];
  }

  /**
   * @param {string} moment
   * @param {string} name
   * @param {Particulars} [particulars]
   */
  send(moment, name, particulars) {
    if (this.#unacknowledged.length >= MOST_UNACKNOWLEDGED) return;
    const wish = { serial: ++this.#serial, moment, name, ...particulars };
    this.#unacknowledged.push(wish);
    if (this.#seated) this.#socket?.send(JSON.stringify(wish));
  }

  /** @param {{key?: string, taken?: number, scene?: Scene}} message */
  #receive({ key, taken = 0, scene }) {
    this.#expect();
    if (key) {
      this.#keep([key]);
      this.#code = "";
      history.replaceState(null, "", "/");
    }
    if (!scene) return;
    this.#serial = Math.max(this.#serial, taken);
    this.#unacknowledged = this.#unacknowledged.filter((wish) => wish.serial > taken);
    if (!this.#seated) {
      this.#seated = true;
      this.#retry = FIRST_RETRY;
      for (const wish of this.#unacknowledged) this.#socket?.send(JSON.stringify(wish));
      this.#listener.reconnected();
    }
    if (scene.receipt) this.send(scene.moment ?? "", "receipt");
    if (scene.over) this.stop();
    this.#listener.scene(scene);
  }

  /** @param {string[]} keys */
  #keep(keys) {
    this.#keys = keys;
    stored("keys", keys.join(" "));
  }

  #expect() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lose(), SILENCE);
  }

  #lose() {
    this.#drop();
    this.#listener.lost();
    this.#timer = setTimeout(() => this.connect(), this.#retry);
    this.#retry = Math.min(2 * this.#retry, LAST_RETRY);
  }

  #drop() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.#seated = false;
  }
}
