import type {Fleet} from '../../provider/config/fleet.ts';
import {declared} from '../../provider/schema/declared.ts';
import type {Shape, State} from '../../provider/schema/index.ts';
import type {Call, Reader} from '../../provider/terraform/provider.ts';
import type {Attribute} from '../../provider/terraform/schema.ts';
import type {Type} from '../../provider/terraform/value.ts';
import {Undecided} from './selection.ts';

interface Declaration {
  doc: string;
  arguments: Shape;
  results: Record<string, Attribute>;
  read(fleet: Fleet, config: State, call: Call): State | Promise<State>;
}

export const result = (type: Type, description: string): Attribute => ({type, description, computed: true});

/** A data source about the fleet as a whole. */
export const fleetReader =
  ({doc, arguments: shape, results, read}: Declaration) =>
  (fleet: Fleet): Reader => ({
    ...declared(doc, shape, results),
    async read(config, call) {
      try {
        return {...config, ...(await read(fleet, config, call))};
      } catch (error) {
        if (error instanceof Undecided && call.defer()) return config;
        throw error;
      }
    },
  });
