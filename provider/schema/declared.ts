import {deprecation} from '../terraform/diagnostics.ts';
import type {Validated} from '../terraform/provider.ts';
import type {Block} from '../terraform/schema.ts';
import type {Shape} from './shape.ts';
import {terraformBlock} from './terraform-block.ts';
import {validate} from './validate.ts';

/** The schema and the validation that follow from a shape. */
export const declared = (doc: string, shape: Shape, more?: Block['attributes']): Validated => ({
  schema: {version: 0, block: terraformBlock(shape, doc, more)},
  validate: (config, diagnostics) => validate(shape, config, diagnostics),
});

/** The same type under a name that should no longer be used. */
export const underDeprecatedName = <T extends Validated>(inner: T, type: string, advice: string): T => ({
  ...inner,
  schema: {...inner.schema, block: {...inner.schema.block, deprecated: true}},
  validate(config, diagnostics) {
    diagnostics.warn(...deprecation(type, advice));
    inner.validate(config, diagnostics);
  },
});
