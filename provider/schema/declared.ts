import type {Validated} from '../terraform/provider.ts';
import type {Shape} from './shape.ts';
import {terraformBlock} from './terraform-block.ts';
import {validate} from './validate.ts';

/** The schema and the validation that follow from a shape. */
export const declared = (doc: string, shape: Shape): Validated => ({
  schema: {version: 0, block: terraformBlock(shape, doc)},
  validate: (config, diagnostics) => validate(shape, config, diagnostics),
});
