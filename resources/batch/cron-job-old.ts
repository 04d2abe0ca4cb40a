import {workloadState} from '../shared/pod/template.ts';
import cronJob from './cron-job.ts';

/** The beta API is gone and meant the same as v1. Only the old name's state has been through an upgrade. */
export default {...cronJob, ...workloadState};
