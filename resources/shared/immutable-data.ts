import {bool, type ApiType, type Field} from '../../provider/schema/index.ts';

export const frozenOnceImmutable = <T extends ApiType>(field: Field<T>) =>
  field.immutable({when: 'once `immutable` is set', test: ({object}) => object.live.immutable === true});

export const immutableFlag = frozenOnceImmutable(bool('Forbids further changes of the data.'));
