// Every sound, made from oscillators and noise. A browser plays none until the player has acted.

/** @type {{context: AudioContext, out: AudioNode, noise: AudioBuffer} | undefined} */
let audio;

/**
 * @param {BaseAudioContext} context
 * @param {number} seconds
 * @param {number} fade 0 for none
 */
function noiseBuffer(context, seconds, fade) {
  const buffer = context.createBuffer(1, seconds * context.sampleRate, context.sampleRate);
  const samples = buffer.getChannelData(0);
  for (let at = 0; at < samples.length; at++) {
    samples[at] = (2 * Math.random() - 1) * (1 - at / samples.length) ** fade;
  }
  return buffer;
}

/** To be called from a gesture. iOS suspends the context again whenever the screen locks. */
export function wakeSound() {
  if (!audio && "AudioContext" in window) {
    const context = new AudioContext();
    const out = new GainNode(context, { gain: 0.55 });
    const limiter = new DynamicsCompressorNode(context, { threshold: -14, ratio: 10 });
    const echo = new ConvolverNode(context, { buffer: noiseBuffer(context, 1.4, 4) });
    out.connect(limiter).connect(context.destination);
    out
      .connect(echo)
      .connect(new GainNode(context, { gain: 0.3 }))
      .connect(limiter);
    audio = { context, out, noise: noiseBuffer(context, 2, 0) };
  }
  if (audio?.context.state !== "running") audio?.context.resume().catch(() => {});
}

/**
 * One voice: a wave that glides between two pitches, or noise through a filter that does.
 * @typedef {object} Voice
 * @property {OscillatorType} [wave]
 * @property {BiquadFilterType} [noise]
 * @property {number} from Hz
 * @property {number} [to]
 * @property {number} lasts seconds
 * @property {number} gain
 * @property {number} [at]
 * @property {number} [attack]
 * @property {number} [bright] a low-pass filter's cutoff for the wave, in Hz
 */

/**
 * @param {Voice} voice
 * @param {number} delay
 */
function playVoice(
  { wave, noise, from, to = from, lasts, gain, at = 0, attack = 0.004, bright },
  delay,
) {
  if (!audio) return;
  const { context, out } = audio;
  const start = context.currentTime + delay + at;
  const source = noise
    ? new AudioBufferSourceNode(context, { buffer: audio.noise, loop: true })
    : new OscillatorNode(context, { type: wave ?? "sine" });
  const filter = new BiquadFilterNode(context, {
    type: noise ?? "lowpass",
    frequency: bright ?? 8000,
  });
  const pitch = source instanceof OscillatorNode ? source.frequency : filter.frequency;
  pitch.setValueAtTime(from, start).exponentialRampToValueAtTime(to, start + lasts);
  const level = new GainNode(context, { gain: 0 });
  level.gain
    .setValueAtTime(0, start)
    .linearRampToValueAtTime(gain, start + attack)
    .exponentialRampToValueAtTime(0.001, start + lasts);
  source.connect(filter).connect(level).connect(out);
  source.start(start);
  source.stop(start + lasts);
  source.onended = () => level.disconnect();
}

/**
 * @param {number} count
 * @param {(at: number) => Voice} voice
 */
const several = (count, voice) => Array.from({ length: count }, (_, at) => voice(at));

/**
 * @param {number} low
 * @param {number} high
 */
const between = (low, high) => low + Math.random() * (high - low);

/**
 * @param {number} count
 * @param {number} from
 * @param {number} until
 */
const bubbles = (count, from, until) =>
  several(count, () => {
    const pitch = between(350, 900);
    return { from: pitch, to: 2 * pitch, lasts: 0.07, gain: 0.07, at: between(from, until) };
  });

/**
 * Two detuned saws for each note.
 * @param {[semitonesAboveC4: number, at: number, lasts: number][]} notes
 * @returns {Voice[]}
 */
const brass = (notes) =>
  notes.flatMap(([note, at, lasts]) =>
    several(2, (second) => {
      const from = 261.6 * 2 ** (note / 12) * (second ? 1.004 : 0.997);
      return { wave: "sawtooth", from, at, lasts, gain: 0.11, attack: 0.04, bright: 1800 };
    }),
  );

/** @type {(at?: number) => Voice[]} */
const explosion = (at = 0) => [
  { noise: "highpass", from: 1800, lasts: 0.09, gain: 0.5, at },
  { noise: "lowpass", from: between(2200, 3200), to: 90, lasts: 1.2, gain: 1.2, at },
  { wave: "triangle", from: 130, to: 32, lasts: 0.7, gain: 0.9, at },
  ...several(6, () => ({
    noise: "bandpass",
    from: between(900, 3500),
    lasts: 0.05,
    gain: 0.25,
    at: at + between(0.12, 0.7),
  })),
];

/** @satisfies {Record<string, () => Voice[]>} */
const SOUNDS = {
  tick: () => [{ from: 1500, to: 1100, lasts: 0.04, gain: 0.1 }],
  place: () => [
    { wave: "triangle", from: 220, to: 110, lasts: 0.12, gain: 0.35 },
    { noise: "bandpass", from: 900, to: 400, lasts: 0.2, gain: 0.12, attack: 0.03 },
  ],
  refuse: () =>
    several(2, (at) => ({ wave: "square", from: 160, lasts: 0.09, gain: 0.08, at: at / 9 })),
  cannon: () => [
    { noise: "lowpass", from: 1600, to: 140, lasts: 0.28, gain: 0.7 },
    { from: 170, to: 45, lasts: 0.22, gain: 0.8 },
  ],
  splash: () => [
    { from: 420, to: 110, lasts: 0.14, gain: 0.35 },
    { noise: "bandpass", from: 2600, to: 600, lasts: 0.7, gain: 0.55, attack: 0.03 },
    { noise: "highpass", from: 4500, lasts: 0.9, gain: 0.1, attack: 0.25 },
    ...bubbles(4, 0.2, 0.6),
  ],
  hit: explosion,
  sink: () => [
    ...explosion(),
    ...explosion(0.28),
    { wave: "sawtooth", from: 120, to: 44, lasts: 2, gain: 0.3, attack: 0.6, at: 0.3, bright: 500 },
    { wave: "sawtooth", from: 127, to: 41, lasts: 2, gain: 0.2, attack: 0.7, at: 0.3, bright: 380 },
    ...bubbles(14, 0.9, 2.2),
  ],
  sonar: () => several(3, (at) => ({ from: 1320, lasts: 0.9, gain: 0.2 / 4 ** at, at: at * 0.35 })),
  chat: () => several(2, (at) => ({ from: 740 + 240 * at, lasts: 0.14, gain: 0.14, at: at / 11 })),
  bell: () =>
    [0, 0.28].flatMap((at) =>
      [1, 2.01, 2.76, 4.1].map((part) => ({ from: 660 * part, lasts: 1.5, gain: 0.16 / part, at })),
    ),
  victory: () =>
    brass([
      [-5, 0, 0.3],
      [0, 0.15, 0.3],
      [4, 0.3, 0.3],
      [7, 0.45, 0.6],
      [4, 0.8, 0.3],
      [0, 0.97, 2.2],
      [7, 0.97, 2.2],
      [12, 0.97, 2.4],
    ]),
  defeat: () =>
    brass([
      [-2, 0, 0.8],
      [-4, 0.45, 0.8],
      [-5, 0.9, 0.8],
      [-9, 1.35, 2.2],
      [-12, 1.35, 2.4],
    ]),
};

/** @typedef {keyof typeof SOUNDS} Sound */

/**
 * Nothing is queued while the context is suspended, or it would all come at once.
 * @param {Sound} name
 * @param {number} [delay] seconds
 */
export function play(name, delay = 0) {
  if (audio?.context.state === "running")
    for (const voice of SOUNDS[name]()) playVoice(voice, delay);
}
