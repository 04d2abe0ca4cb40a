// Objects that have only a `generateName`. As under Helm 4, each revision creates them, and nothing can find them again.
import {Masking} from '../engine/bundle/masking.ts';
import type {BundleOptions} from '../engine/bundle/options.ts';
import {Printing} from '../engine/bundle/printing.ts';
import {inBundle, withMarks} from '../engine/bundle/wanted.ts';
import {withErrorContext} from '../engine/session/failures.ts';
import {resolveRef} from '../engine/reads/live.ts';
import {createStrictly} from '../engine/writes/post.ts';
import type {Session} from '../engine/session/session.ts';
import type {PlacedManifest} from '../objects/manifests.ts';
import {refIn} from '../objects/reference.ts';
import {allManifestsOf, isNameless} from './manifest.ts';
import type {Release} from './record.ts';

export const generatedOf = (release: Release): PlacedManifest[] =>
  release.manifest?.includes('generateName') ? allManifestsOf(release).filter(isNameless) : [];

export async function createGenerated(release: Release, options: BundleOptions, session: Session): Promise<void> {
  const printing = new Printing(new Masking(options.hiding, ''), []);
  for (const placed of generatedOf(release)) {
    const object = withMarks(inBundle(placed, options), options);
    const context = {action: `create the ${object.kind} of ${placed.place()}`, secrets: printing.secretsOf({object})};
    await withErrorContext(context, async () =>
      createStrictly(await resolveRef(refIn(object), session), object, session, {isRendered: true}),
    );
  }
}
