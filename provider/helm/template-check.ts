// Asks the server whether it knows the kinds and the fields of a rendered chart. Nothing is stored.
import type {Session} from '../engine/session/session.ts';
import {hasStatus, isMissingPermission} from '../kube/index.ts';
import {messageOf} from '../kube/errors.ts';
import type {KubeObject} from '../objects/object.ts';
import {objectOf, textIn} from '../support/json.ts';
import {Problem} from '../terraform/diagnostics.ts';
import {manifestsInFile} from './manifest.ts';

export async function validateOnServer(
  documents: readonly string[],
  namespace: string,
  session: Session,
): Promise<void> {
  const manifests = documents.flatMap((text) => manifestsInFile(text, 'the rendered chart')).map((it) => it.manifest);
  // A hook may be of a kind that the release brings, so Helm checks none.
  for (const manifest of manifests.filter((it) => !textIn(it, 'metadata', 'annotations', 'helm.sh/hook'))) {
    const [apiVersion = '', kind = ''] = [textIn(manifest, 'apiVersion'), textIn(manifest, 'kind')];
    const refusal = (cause: string) =>
      new Problem('The chart does not fit the cluster', `${kind}/${textIn(manifest, 'metadata', 'name')}: ${cause}`, [
        'validate',
      ]);
    const api = await session.client.discover(apiVersion, kind, session);
    if (!api) throw refusal(`The cluster serves no ${kind} in ${apiVersion}.`);
    const metadata = {...(api.namespaced && {namespace}), ...objectOf(manifest.metadata)};
    await session.client
      .create(api, {...manifest, metadata} as KubeObject, {...session, dryRun: true, fieldValidation: 'Strict'})
      .catch((error: unknown) => {
        if (hasStatus(error, 400)) throw refusal(messageOf(error));
        // The server decodes an object before it looks for its namespace, its name or what else it needs.
        if (isMissingPermission(error))
          session.diagnostics.warn(
            `The fields of each ${kind} were not validated`,
            'That takes the verb "create", for a dry run.',
          );
        else if (!hasStatus(error, 403, 404, 409, 422)) throw error;
      });
  }
}
