// Lets cukeproof-tck run an OpenFeature provider. It reports what the SDK does, and judges nothing.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

import { NOOP_PROVIDER, OpenFeature, ProviderEvents } from "@openfeature/server-sdk";

/**
 * @import { Client, EventDetails, JsonValue, Provider } from "@openfeature/server-sdk"
 * @typedef {{ disabled: boolean, defaultVariant: string, variants: Record<string, JsonValue>,
 *   metadata: Record<string, string | number | boolean> }} Flag
 * @typedef {Record<string, Flag>} Flags
 * @typedef {object} Backend Where a new provider finds its flags.
 * @property {boolean} available False when the ports are closed on purpose.
 * @property {string} host
 * @property {Record<string, number>} ports By the names in the settings file.
 * @property {Flags} flags For an in-memory provider. Empty for any other.
 */

const SDK = "@openfeature/server-sdk";
const EVENTS = {
  ready: ProviderEvents.Ready,
  error: ProviderEvents.Error,
  stale: ProviderEvents.Stale,
  change: ProviderEvents.ConfigurationChanged,
};

/**
 * Answers the suite until it has finished, and then ends the process.
 * @template {Provider} P
 * @param {(backend: Backend) => P | Promise<P>} factory Makes a provider, without initialising it.
 * @param {(provider: P, flags: Flags) => unknown} [update] Gives an in-memory provider changed flags.
 * @returns {Promise<never>}
 */
export async function serve(factory, update) {
  const reply = process.stdout.write.bind(process.stdout);
  // What a provider prints must not be taken for a reply.
  process.stdout.write = process.stderr.write.bind(process.stderr);
  const session = new Session(factory, update);
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    const answer = await session.perform(request).then(
      (result) => ({ result }),
      (error) => ({ error: String(error) }),
    );
    reply(`${JSON.stringify({ id: request.id, ...answer })}\n`);
  }
  return process.exit(0);
}

/** @template {Provider} P */
class Session {
  /** @type {{ provider: P, client: Client, domain: string } | undefined} */
  #registered;
  /** @type {{ kind: string, flags: unknown }[]} */
  #events = [];
  /** @type {(() => void)[]} */
  #removers = [];

  /**
   * @param {(backend: Backend) => P | Promise<P>} factory
   * @param {((provider: P, flags: Flags) => unknown) | undefined} update
   */
  constructor(factory, update) {
    this.factory = factory;
    this.update = update;
  }

  get #current() {
    if (!this.#registered) throw new Error("no provider is registered");
    return this.#registered;
  }

  /**
   * @param {any} request
   * @returns {Promise<object>}
   */
  async perform(request) {
    switch (request.command) {
      case "start":
        return describe();
      case "register":
        return this.#register(request.domain, { ...request.backend, flags: decode(request.backend.flags) });
      case "status":
        return { status: this.#current.client.providerStatus };
      case "evaluate":
        return evaluate(this.#current.client, request);
      case "events":
        return { events: this.#events.splice(0) };
      case "listen":
        this.#listen(request.kind);
        return {};
      case "shutdown":
        await this.#current.provider.onClose?.();
        return {};
      case "initialize":
        await this.#current.provider.initialize?.({});
        return {};
      case "update":
        if (!this.update) throw new Error("`serve` was given no function that updates the flags");
        await this.update(this.#current.provider, decode(request.flags));
        return {};
      case "release":
        await this.#release();
        return {};
      default:
        throw new Error(`unknown command ${request.command}`);
    }
  }

  /**
   * @param {string} domain
   * @param {Backend} backend
   */
  async #register(domain, backend) {
    await this.#release();
    const provider = await this.factory(backend);
    this.#registered = { provider, domain, client: OpenFeature.getClient(domain) };
    const failure = await OpenFeature.setProviderAndWait(domain, provider).then(() => null, String);
    return { name: provider.metadata?.name ?? "", failure };
  }

  /** @param {keyof EVENTS} kind */
  #listen(kind) {
    const { client } = this.#current;
    const events = this.#events;
    /** @param {EventDetails} [details] */
    const record = (details) => events.push({ kind, flags: details && Reflect.get(details, "flagsChanged") });
    client.addHandler(EVENTS[kind], record);
    this.#removers.push(() => client.removeHandler(EVENTS[kind], record));
  }

  async #release() {
    this.#removers.splice(0).forEach((remove) => remove());
    this.#events = [];
    if (this.#registered) await OpenFeature.setProviderAndWait(this.#registered.domain, NOOP_PROVIDER);
    this.#registered = undefined;
  }
}

function describe() {
  // The SDK does not export its package.json.
  const folder = createRequire(import.meta.url).resolve(SDK).replace(/dist[\\/]cjs[\\/].*$/, "");
  const { version } = JSON.parse(readFileSync(`${folder}package.json`, "utf8"));
  const inexpressible = { "@numeric-coercion": "it has one type of number" };
  return { protocol: 1, language: "javascript", sdk: { name: SDK, version }, inexpressible };
}

/**
 * @param {Client} client
 * @param {{ type: string, key: string, default: any, targetingKey: string | null, attributes: any }} request
 */
async function evaluate(client, request) {
  const { type, key, targetingKey } = request;
  const context = { ...decode(request.attributes), ...(targetingKey === null ? {} : { targetingKey }) };
  const fallback = decode(request.default);
  const calls = { boolean: client.getBooleanDetails, string: client.getStringDetails, object: client.getObjectDetails };
  const call = Reflect.get(calls, type) ?? client.getNumberDetails;
  const { value, variant, reason, errorCode, errorMessage, flagMetadata } = await call.call(client, key, fallback, context);
  return { value: encode(value), variant, reason, errorCode, errorMessage, metadata: mapValues(flagMetadata ?? {}, encode) };
}

/**
 * @param {any} typed
 * @returns {any}
 */
function decode(typed) {
  if (typed === null) return null;
  if (typed.object) return mapValues(typed.object, decode);
  return typed.list?.map(decode) ?? typed.boolean ?? typed.string ?? Number(typed.integer ?? typed.float);
}

/**
 * @param {unknown} value
 * @returns {object | null}
 */
function encode(value) {
  if (value === null || value === undefined) return null;
  if (Array.isArray(value)) return { list: value.map(encode) };
  if (typeof value === "boolean") return { boolean: value };
  if (typeof value === "string") return { string: value };
  if (typeof value === "number") return { [Number.isSafeInteger(value) ? "integer" : "float"]: String(value) };
  if (typeof value === "object") return { object: mapValues(value, encode) };
  throw new Error(`a flag cannot be a ${typeof value}`);
}

/**
 * @param {object} members
 * @param {(member: unknown) => unknown} convert
 */
function mapValues(members, convert) {
  return Object.fromEntries(Object.entries(members).map(([key, member]) => [key, convert(member)]));
}
