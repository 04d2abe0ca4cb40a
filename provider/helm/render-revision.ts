// Renders a chart for a revision: again for one that exists, or anew with what cannot be foreseen left unknown.
import type {WantedObjects} from '../engine/bundle/wanted.ts';
import type {Session} from '../engine/common/session.ts';
import {dig, objectOf, type Json} from '../support/json.ts';
import {agreedObjects, isRenderOf} from './compare.ts';
import type {ReleaseOptions} from './release.ts';
import type {Helm} from './program.ts';
import type {Release} from './record.ts';
import {render, unservedApis, type Rendered} from './render.ts';
import {RenderProblem, type RenderRequest} from './run-chart.ts';
import type {Values} from './values.ts';

/** A render that the revision fits, if there is one. When the revision was made, its lookups may not have found its own objects. */
export async function renderAgain(
  stored: Release,
  request: RenderRequest,
  {owner}: ReleaseOptions,
  helm: Helm,
  session: Session,
): Promise<Rendered | undefined> {
  const isOwn = (json: Json) => {
    const metadata = objectOf(dig(json, 'metadata'));
    return owner.whose({metadata}) === 'ours' || dig(metadata, 'annotations', 'helm.sh/hook') !== undefined;
  };
  for (const isHidden of request.chart.mayLookUp ? [undefined, isOwn] : [undefined]) {
    const again = await render(request, {secondValues: request.values, isHidden}, helm, session).catch(
      // A template may stop at that revision and not at the next, whose render reports it otherwise.
      (error: unknown) => (error instanceof RenderProblem ? undefined : Promise.reject(error)),
    );
    if (again && isRenderOf(stored, again)) return again;
  }
  return undefined;
}

/** The same apply may make what the chart looks for in the cluster. A new release's plan is left open for that. */
export async function renderAnew(
  request: RenderRequest,
  secondValues: Values,
  {isCreate, options}: {isCreate: boolean; options: ReleaseOptions},
  helm: Helm,
  session: Session,
): Promise<Rendered & {expected?: WantedObjects}> {
  const withMoreApis = async () => {
    const coming = await unservedApis(request, session);
    const ifStopped = (error: unknown) => (error instanceof RenderProblem ? ('fails' as const) : Promise.reject(error));
    return coming.length ? render(request, {coming}, helm, session).catch(ifStopped) : undefined;
  };
  const rendered = await render(request, {secondValues}, helm, session).catch(async (error: unknown) => {
    const mayPass = error instanceof RenderProblem && !error.mayPassLater && typeof (await withMoreApis()) === 'object';
    throw mayPass ? new RenderProblem(error.detail, true) : error;
  });
  const expected = agreedObjects(rendered, options);
  if (!isCreate || !expected) return {...rendered, expected};
  const names = [...expected.values()].map(({object}) => object.metadata.name);
  if (rendered.missed.some((path) => !names.includes(path.split('/').at(-1)))) return rendered;
  const other = await withMoreApis();
  if (!other) return {...rendered, expected};
  return {...rendered, expected: other === 'fails' ? undefined : agreedObjects(rendered, options, other.release)};
}
