import { randomUUID } from 'node:crypto'
import { InputError } from '#shared/errors.ts'
import type { Session } from '../session/session.ts'
import {
  type DispatcherCalls,
  type HostCalls,
  type Order,
  type OrderInputs,
  type OrderKind,
  type OrderOutputs,
  STOPPED,
} from './calls.ts'
import { Channel, type Port } from './channel.ts'

export interface EngineProcess extends Port {
  onExit(listener: () => void): void
  kill(): void
}

const CRASHED =
  'The engine stopped unexpectedly, perhaps for lack of memory. Your session is safe. ' +
  'Try again, with fewer columns or rows if it happens twice.'

/** A session's engine, as the main process sees it. After a crash, the next order starts another. */
export class Engine {
  private readonly spawn: () => EngineProcess
  private readonly host: HostCalls
  private running?: { child: EngineProcess; channel: Channel<DispatcherCalls> }

  constructor(spawn: () => EngineProcess, session: () => Session, progress: HostCalls['progress']) {
    this.spawn = spawn
    this.host = {
      progress,
      findSource: (id) => session().findSource(id),
      chunk: (owner, position) => session().chunk(owner, position),
      addChunk: (owner, position, bytes) => session().addChunk(owner, position, bytes),
      finishSource: (id, owner) => session().finishSource(id, owner),
      dropChunks: (owners) => session().dropChunks(owners),
    }
  }

  get busy(): boolean {
    return this.running?.channel.busy ?? false
  }

  start(): Channel<DispatcherCalls> {
    if (this.running) return this.running.channel
    const child = this.spawn()
    const channel = new Channel<DispatcherCalls>(child, this.host)
    this.running = { child, channel }
    child.onExit(() => {
      if (this.running?.child === child) this.running = undefined
      channel.fail(new InputError(CRASHED))
    })
    return channel
  }

  run<Kind extends OrderKind>(
    kind: Kind,
    input: OrderInputs[Kind],
    id: string = randomUUID(),
  ): Promise<OrderOutputs[Kind]> {
    return this.start().call('run', { id, kind, input } as Order) as Promise<OrderOutputs[Kind]>
  }

  stop(orderId: string): void {
    this.running?.channel.tell('stop', orderId)
  }

  close(): void {
    this.running?.channel.fail(new InputError(STOPPED))
    this.running?.child.kill()
    this.running = undefined
  }
}
