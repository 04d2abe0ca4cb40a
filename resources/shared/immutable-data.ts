import {bool, type ApiType, type Field} from '../../provider/schema/index.ts';

export const frozenOnceImmutable = <T extends ApiType>(field: Field<T>) =>
  field.immutableWhen('once `immutable` is set', ({prior}) => prior.immutable === true);

export const immutableFlag = frozenOnceImmutable(bool('Forbids further changes of the data.'));
