import {PassThrough} from 'node:stream';
import {lookUp, stateOf, unary} from './calls.ts';
import {Diagnostics} from './diagnostics.ts';
import type {Method} from './grpc.ts';
import * as wire from './messages.ts';
import type {Provider} from './provider.ts';

/** The RPCs that plan and invoke an action. */
export function actionMethods({actions}: Provider, signal: AbortSignal): Record<string, Method> {
  async function invoke(bytes: Uint8Array, progress: (message: string) => void): Promise<Diagnostics> {
    const diagnostics = new Diagnostics();
    try {
      const {type, config} = wire.actionRequest.decode(bytes);
      const action = await lookUp(actions, type);
      await action.invoke(stateOf(config, action.schema.block) ?? {}, progress, {
        diagnostics,
        signal,
        defer: () => false,
      });
    } catch (error) {
      diagnostics.caught(error);
    }
    return diagnostics;
  }

  return {
    PlanAction: unary([wire.actionRequest, wire.diagnosticsResponse], signal, async ({type, config}, call) => {
      const action = await lookUp(actions, type);
      action.validate(stateOf(config, action.schema.block) ?? {}, call.diagnostics);
      return {};
    }),

    InvokeAction(bytes) {
      const events = new PassThrough({objectMode: true});
      void invoke(bytes, (message) => events.write(wire.actionEvent.encode({progress: {message}}))).then(
        (diagnostics) => events.end(wire.actionEvent.encode({completed: {diagnostics: diagnostics.toWire()}})),
      );
      return events;
    },
  };
}
