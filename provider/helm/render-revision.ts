// Renders a chart for a revision: again for one that exists, or anew with what cannot be foreseen left unknown.
import type {WantedObjects} from '../engine/bundle/wanted.ts';
import {kindsComing} from '../engine/reads/coming-kinds.ts';
import type {Session} from '../engine/session/session.ts';
import type {ApiKind} from '../objects/reference.ts';
import {dig, objectOf, type Json} from '../support/json.ts';
import {agreedObjects, agreedWith, isRenderOf} from './compare.ts';
import {wantedOf} from './manifest.ts';
import type {ReleaseOptions} from './release.ts';
import type {Helm} from './program.ts';
import type {Release} from './record.ts';
import {ANY_KIND, render, unservedApis, type Rendered} from './render.ts';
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

export interface RenderedAnew extends Rendered {
  /** The objects, with unknown values where another render may differ. Unset if which objects there are may, too. */
  expected?: WantedObjects;
  /** The keys of further objects that there will be if an API comes before the apply renders. */
  possible?: string[];
}

/** The APIs that the chart asks about, that the cluster lacks, and that another resource of this run will define. */
async function plannedApis(request: RenderRequest, session: Session): Promise<ApiKind[]> {
  const coming = request.chart.probedApis.length ? await kindsComing(session) : [];
  const unserved = coming.length ? await unservedApis(request, session) : [];
  return coming.filter((it) =>
    unserved.some(({apiVersion, kind}) => apiVersion === it.apiVersion && [it.kind, ANY_KIND].includes(kind)),
  );
}

/**
 * The same apply may make what the chart looks for in the cluster. New releases often come together and in any order, so
 * their plans are left open for that. An upgrade counts on what the run's other plans define.
 */
export async function renderAnew(
  request: RenderRequest,
  secondValues: Values,
  {isCreate, options}: {isCreate: boolean; options: ReleaseOptions},
  helm: Helm,
  session: Session,
): Promise<RenderedAnew> {
  const withMoreApis = async (coming: readonly ApiKind[]) => {
    const ifStopped = (error: unknown) => (error instanceof RenderProblem ? ('fails' as const) : Promise.reject(error));
    return coming.length ? render(request, {coming}, helm, session).catch(ifStopped) : undefined;
  };
  const coming = isCreate ? [] : await plannedApis(request, session);
  const rendered = await render(request, {secondValues, coming}, helm, session).catch(async (error: unknown) => {
    const mayPass =
      error instanceof RenderProblem &&
      !error.mayPassLater &&
      typeof (await withMoreApis(await unservedApis(request, session))) === 'object';
    throw mayPass ? new RenderProblem(error.detail, true) : error;
  });
  const expected = agreedObjects(rendered, options);
  if (!isCreate || !expected) return {...rendered, expected};
  const names = [...expected.values()].map(({object}) => object.metadata.name);
  if (rendered.missed.some((path) => !names.includes(path.split('/').at(-1)))) return rendered;
  const other = await withMoreApis(rendered.lacked);
  if (!other) return {...rendered, expected};
  return other === 'fails' ? rendered : {...rendered, ...withAdded(expected, rendered, other.release, options)};
}

/** Terraform lets a plan's unknown object turn out empty, but not vanish. So an API may only add objects or change them. */
function withAdded(expected: WantedObjects, {release}: Rendered, other: Release, options: ReleaseOptions) {
  const others = wantedOf(other, options);
  const hooksOf = ({hooks = []}: Release) => hooks.map(({kind, name, events}) => [kind, name, events]).join();
  if (hooksOf(release) !== hooksOf(other)) return {};
  return {expected: agreedWith(expected, others), possible: [...others.keys()].filter((key) => !expected.has(key))};
}
