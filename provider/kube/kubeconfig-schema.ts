import * as z from 'zod/mini';
import {lazy} from '../support/lazy.ts';

/** The parts of a kubeconfig that the client uses. Any of them may be absent or null. */
export const kubeconfigSchema = lazy(() => {
  const text = z.nullish(z.string('must be text'));
  const list = <T extends z.ZodMiniType>(item: T) => z.nullish(z.array(item, 'must be a list'));
  const section = <T extends z.core.$ZodLooseShape>(shape: T) => z.nullish(z.object(shape, 'must be a mapping'));
  const texts = list(z.string('must be text'));
  const flag = z.nullish(z.union([z.boolean(), z.stringbool()], 'must be true or false'));

  const cluster = section({
    server: text,
    'tls-server-name': text,
    'insecure-skip-tls-verify': flag,
    'certificate-authority': text,
    'certificate-authority-data': text,
    'proxy-url': text,
    'disable-compression': flag,
    extensions: list(section({name: text, extension: z.optional(z.unknown())})),
  });
  const user = section({
    'client-certificate': text,
    'client-certificate-data': text,
    'client-key': text,
    'client-key-data': text,
    token: text,
    tokenFile: text,
    username: text,
    password: text,
    as: text,
    'as-uid': text,
    'as-groups': texts,
    'as-user-extra': z.nullish(z.record(z.string(), texts, 'must be a mapping')),
    'auth-provider': section({
      name: text,
      config: section({
        'id-token': text,
        'refresh-token': text,
        'idp-issuer-url': text,
        'client-id': text,
        'client-secret': text,
        'idp-certificate-authority': text,
        'idp-certificate-authority-data': text,
      }),
    }),
    exec: section({
      apiVersion: text,
      command: text,
      args: texts,
      env: list(section({name: text, value: text})),
      installHint: text,
      provideClusterInfo: flag,
      interactiveMode: text,
    }),
  });
  return z.object(
    {
      kind: z.nullish(z.literal('Config', 'must be Config')),
      'current-context': text,
      clusters: list(section({name: text, cluster})),
      users: list(section({name: text, user})),
      contexts: list(section({name: text, context: section({cluster: text, user: text})})),
    },
    'must be a mapping with clusters, users and contexts',
  );
});

export type KubeconfigFile = z.infer<ReturnType<typeof kubeconfigSchema>>;
type Item<Key extends 'clusters' | 'users' | 'contexts'> = NonNullable<NonNullable<KubeconfigFile[Key]>[number]>;
export type ClusterSection = NonNullable<Item<'clusters'>['cluster']>;
export type UserSection = NonNullable<Item<'users'>['user']>;
export type ContextSection = NonNullable<Item<'contexts'>['context']>;
