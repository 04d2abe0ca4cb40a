// No silent no-op: every leaf of every example is changed in turn, planned, and tried on the real server.
import {settingsOf} from '../../../provider/config/provider-block.ts';
import {standaloneSession} from '../../../provider/engine/session/session.ts';
import {unexpectedDifferences} from '../../../provider/engine/typed/drift/admission.ts';
import {configFor} from '../../../provider/engine/typed/generate-config.ts';
import {declaredReplacements, planState} from '../../../provider/engine/typed/plan/plan.ts';
import {importTyped} from '../../../provider/engine/typed/refresh.ts';
import {TypedWrite} from '../../../provider/engine/typed/write.ts';
import {validate} from '../../../provider/schema/validate.ts';
import {Diagnostics} from '../../../provider/terraform/diagnostics.ts';
import {formatPath} from '../../../provider/terraform/value.ts';
import {kinds} from '../../../resources/kinds.ts';
import {leafEdits} from '../../../resources/leaf-edits.test-support.ts';
import {scenario} from '../../harness/index.ts';
import {currentNames, example, isServed} from './examples.ts';

const REFUSED_IN_PLACE =
  /immutable|may not (be )?change|updates to .* are forbidden|cannot change|may not be updated|not allowed to (be )?change/i;

scenario('an edit of any leaf reaches the API object, plans a replacement, or is refused', async (s) => {
  const names = currentNames.filter(isServed);
  await s.applyOnly(names.map((name) => example(s, name)).join('\n'));
  const faults = [];
  const tally = {stored: 0, replaced: 0};

  for (const {type, attributes} of s.tf.instances()) {
    const kind = (await kinds[type.replace('kubernetes_', '')].load()).default;
    const live = await s.kube.get(`${kind.api.apiVersion}/${kind.api.kind}`, attributes.id.split('/').at(-1));
    const {state: prior, privateState} = importTyped(kind, live, settingsOf({}));
    const written = {...configFor(kind.shape, prior), data: prior.data};

    for (const {path, config} of leafEdits(kind.shape, written, prior)) {
      const diagnostics = new Diagnostics();
      validate(kind.shape, config, diagnostics);
      const planned = diagnostics.failed
        ? undefined
        : planState(kind, {config, prior, privateState, report: diagnostics});
      if (diagnostics.failed || diagnostics.all.some(({summary}) => summary.endsWith('has no effect'))) continue;
      const where = `${type}.${formatPath(path)}`;
      if (declaredReplacements(kind.shape, planned).length) tally.replaced++;
      else if (planned.state === prior) faults.push(`${where} plans nothing`);
      else if (!path.includes('volume_claim_template')) {
        const write = new TypedWrite(kind, {prior, planned: planned.state, config});
        const session = standaloneSession(s.kube.client, {...s.kube.options, diagnostics});
        const result = await write.send(session, true).catch((error) => error);
        if (result instanceof Error) {
          if (REFUSED_IN_PLACE.test(result.message) && !result.message.includes('Required value'))
            faults.push(`${where} is planned in place: ${result.message.slice(0, 200)}`);
          continue;
        }
        // A newer field that the server drops is refused before the write, by this same comparison.
        const lost = unexpectedDifferences(kind.shape, write.wanted, kind.modelOf(result.stored, planned.state)).filter(
          ({known, bowlineOnly, member}) => known !== undefined && !bowlineOnly && member.name === path.at(-1),
        );
        if (lost.length) faults.push(`${where} is not stored: ${lost.map(({apiPath}) => apiPath)}`);
        else tally.stored++;
      }
    }
  }
  s.t.log(tally);
  s.t.deepEqual(faults, []);
  s.t.true(tally.stored > 500 && tally.replaced > 200, 'the walk reaches the whole catalogue');
});
