/** The built engine in a plain Node process, as Electron's utility process would host it. */
import { dispatch } from '#main/engine/dispatcher.ts'

dispatch(
  { postMessage: (message) => process.send!(message), listen: (listener) => process.on('message', listener) },
  new URL('../../../out/main/worker.js', import.meta.url),
)
