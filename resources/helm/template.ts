// kubernetes_helm_template.
import {readerInCluster} from '../../provider/config/cluster-argument.ts';
import type {Fleet} from '../../provider/config/fleet.ts';
import {withErrorContext} from '../../provider/engine/session/failures.ts';
import type {ClusterReader, Session} from '../../provider/engine/session/session.ts';
import {withTimeLimit} from '../../provider/engine/session/time-limit.ts';
import {renderTemplate, type TemplateRequest} from '../../provider/helm/template.ts';
import {validateOnServer} from '../../provider/helm/template-check.ts';
import {textsAt} from '../../provider/helm/values.ts';
import {textAt, textsOf} from '../../provider/schema/state.ts';
import {parseDuration} from '../../provider/support/duration.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import type {Reader} from '../../provider/terraform/provider.ts';
import type {State} from '../../provider/terraform/value.ts';
import {nameOf, renderRequestOf, withDefaults} from './arguments.ts';
import {chartFor, helmFor, isChartKnown} from './chart.ts';
import {textsOfDocuments} from './template-output.ts';
import {templateBlock} from './template-schema.ts';
import {validateRelease} from './validation.ts';
import {valuesOf} from './values.ts';

async function render(config: State, session: Session): Promise<State> {
  const named = {...config, namespace: textAt(config, 'namespace') ?? withDefaults({}).namespace};
  const values = valuesOf(config)?.values;
  if (!values || !isChartKnown(config, session))
    throw new Problem(
      'The login at the registry is not known yet',
      'It depends on values that only apply will reveal. Add depends_on for the resources that make it.',
    );
  const chart = await chartFor(config, null, session);
  const request: TemplateRequest = {
    ...renderRequestOf(named, chart, values, config.is_upgrade === true ? 2 : 1),
    includesDefinitions: config.include_crds === true,
    skipsHooks: config.disable_webhooks === true,
    skipsTests: config.skip_tests === true,
    kubeVersion: textAt(config, 'kube_version'),
    apiVersions: textsOf(config.api_versions),
    usesCluster: config.validate === true,
  };
  const helm = helmFor(config, textsAt(values.tree, values.sensitive), session);
  const {documents, notes, definitions} = await renderTemplate(request, helm, session);
  if (request.usesCluster) await validateOnServer(documents, nameOf(named).namespace, session);
  return {
    ...named,
    ...textsOfDocuments(documents, textsOf(config.show_only)),
    id: config.name,
    version: config.version ?? chart.version,
    notes,
    crds: definitions,
  };
}

const reader: ClusterReader = {
  schema: {version: 0, block: templateBlock},
  validate: validateRelease,
  read: (config, session) =>
    withErrorContext({action: 'render the chart'}, () =>
      withTimeLimit(parseDuration(textAt(config, 'timeouts', 'read') ?? '') ?? Infinity, session, (limited) =>
        render(config, limited),
      ),
    ),
};

export default function helmTemplate(fleet: Fleet): Reader {
  const inCluster = readerInCluster(reader, fleet);
  return {
    ...inCluster,
    read: (config, call) =>
      config.validate === true ? inCluster.read(config, call) : reader.read(config, fleet.session(undefined, call)),
  };
}
