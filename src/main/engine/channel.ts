import { InputError, messageOf } from '#shared/errors.ts'
import type { Reply } from '#shared/tasks/protocol.ts'

/** One end of a connection between processes or threads. */
export interface Port {
  postMessage(message: unknown): void
  listen(listener: (message: unknown) => void): void
}

type Calls<Api> = Record<keyof Api, (...args: never[]) => unknown>
type Message = { id: number; name: string; args: unknown[] } | { id: number; reply: Reply<unknown> }

export async function replyOf<Value>(answer: () => Value | Promise<Value>): Promise<Reply<Value>> {
  try {
    return { ok: true, value: await answer() }
  } catch (error) {
    return failureOf(error)
  }
}

function failureOf(error: unknown): Reply<never> {
  if (!(error instanceof InputError)) console.error(error)
  return { ok: false, message: messageOf(error), input: error instanceof InputError }
}

/** Calls in both directions over a port, with replies matched by id. */
export class Channel<Remote extends Calls<Remote>> {
  private readonly port: Port
  private readonly waiting = new Map<number, { resolve(value: never): void; reject(error: Error): void }>()
  private lastId = 0
  private failure?: Error

  constructor(port: Port, local: object) {
    this.port = port
    port.listen((message) => void this.receive(message as Message, local))
  }

  get busy(): boolean {
    return this.waiting.size > 0
  }

  call<Name extends keyof Remote>(
    name: Name,
    ...args: Parameters<Remote[Name]>
  ): Promise<Awaited<ReturnType<Remote[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure
      this.port.postMessage({ id: ++this.lastId, name, args })
      this.waiting.set(this.lastId, { resolve, reject })
    })
  }

  /** A call whose outcome does not matter. */
  tell<Name extends keyof Remote>(name: Name, ...args: Parameters<Remote[Name]>): void {
    this.call(name, ...args).catch(() => {})
  }

  /** The other end is gone: every call, waiting or later, fails with this. */
  fail(failure: Error): void {
    this.failure ??= failure
    for (const { reject } of this.waiting.values()) reject(this.failure)
    this.waiting.clear()
  }

  private async receive(message: Message, local: object): Promise<void> {
    const { id } = message
    if ('name' in message) {
      const reply = await replyOf(() => Reflect.apply(Reflect.get(local, message.name), local, message.args))
      if (this.failure) return
      try {
        this.port.postMessage({ id, reply })
      } catch (error) {
        this.port.postMessage({ id, reply: failureOf(error) })
      }
      return
    }
    const { reply } = message
    const caller = this.waiting.get(id)
    this.waiting.delete(id)
    if (reply.ok) caller?.resolve(reply.value as never)
    else caller?.reject(new (reply.input ? InputError : Error)(reply.message))
  }
}
