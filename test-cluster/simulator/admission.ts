import type {KubernetesObject} from '@kubernetes/client-node';

export interface AdmissionRequest {
  uid: string;
  kind: {kind: string};
  object: KubernetesObject;
  oldObject?: KubernetesObject | null;
}

export interface PatchOperation {
  op: 'add' | 'replace';
  path: string;
  value: unknown;
}

export type Verdict = {patch: PatchOperation[]; warnings?: string[]} | {refusal: string};

export const annotate = (object: KubernetesObject, annotations: Record<string, string>): PatchOperation => ({
  op: 'add',
  path: '/metadata/annotations',
  value: {...object.metadata?.annotations, ...annotations},
});

/** The AdmissionReview that answers a request. */
export function reviewFor({uid}: AdmissionRequest, verdict: Verdict): object {
  const response =
    'refusal' in verdict
      ? {allowed: false, status: {code: 400, message: verdict.refusal}}
      : {
          allowed: true,
          warnings: verdict.warnings,
          patchType: 'JSONPatch',
          patch: Buffer.from(JSON.stringify(verdict.patch)).toString('base64'),
        };
  return {apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', response: {uid, ...response}};
}
