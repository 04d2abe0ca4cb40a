// What the API server fills in, for the kinds that the tables use.

function fill(target, defaults) {
  for (const [name, value] of Object.entries(defaults)) target[name] ??= value;
}

function podSpec(spec) {
  fill(spec, {
    dnsPolicy: 'ClusterFirst',
    restartPolicy: 'Always',
    schedulerName: 'default-scheduler',
    securityContext: {},
    terminationGracePeriodSeconds: 30,
  });
  for (const container of [...spec.containers, ...(spec.initContainers ?? [])]) {
    fill(container, {
      imagePullPolicy: 'IfNotPresent',
      resources: {},
      terminationMessagePath: '/dev/termination-log',
      terminationMessagePolicy: 'File',
    });
    for (const amounts of Object.values(container.resources)) if (amounts.cpu === '0.5') amounts.cpu = '500m';
  }
}

const BY_KIND = {
  Deployment({spec}) {
    fill(spec, {replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600, strategy: {}});
    fill(spec.strategy, {type: 'RollingUpdate'});
    if (spec.strategy.type === 'RollingUpdate')
      fill(spec.strategy, {rollingUpdate: {maxSurge: '25%', maxUnavailable: '25%'}});
    podSpec(spec.template.spec);
  },
  StatefulSet({spec}) {
    fill(spec, {replicas: 1, revisionHistoryLimit: 10, podManagementPolicy: 'OrderedReady'});
    podSpec(spec.template.spec);
  },
  Job({spec}) {
    fill(spec, {completionMode: 'NonIndexed', suspend: false});
    podSpec(spec.template.spec);
  },
  ReplicationController(object) {
    const {metadata, spec} = object;
    fill(metadata, {labels: {...spec.template.metadata.labels}});
    podSpec(spec.template.spec);
    object.status = {observedGeneration: 1, replicas: spec.replicas};
  },
  Pod(object) {
    podSpec(object.spec);
    object.status = {phase: 'Running'};
  },
  Service({spec}) {
    if (spec.type === 'ExternalName') return;
    fill(spec, {clusterIP: '10.0.0.7', ipFamilies: ['IPv4'], ipFamilyPolicy: 'SingleStack'});
    fill(spec, {clusterIPs: [spec.clusterIP], internalTrafficPolicy: 'Cluster'});
    for (const port of spec.ports) fill(port, {targetPort: port.port});
    if (spec.type === 'ClusterIP') return;
    fill(spec, {externalTrafficPolicy: 'Cluster'});
    if (spec.allocateLoadBalancerNodePorts === false) return;
    spec.ports.forEach((port, i) => fill(port, {nodePort: 31000 + i}));
  },
  LimitRange({spec}) {
    for (const limit of spec.limits.filter(({type}) => type === 'Container')) {
      if (limit.max) limit.default = {...limit.max, ...limit.default};
      if (limit.default ?? limit.min) limit.defaultRequest = {...limit.min, ...limit.default, ...limit.defaultRequest};
    }
  },
  PersistentVolumeClaim: ({spec}) => fill(spec, {volumeMode: 'Filesystem'}),
  PersistentVolume: (object) => fill(object, {status: {phase: 'Available'}}),
  HorizontalPodAutoscaler: ({spec}) =>
    fill(spec, {
      metrics: [{type: 'Resource', resource: {name: 'cpu', target: {type: 'Utilization', averageUtilization: 80}}}],
    }),
};

export const fillDefaults = (object) => void BY_KIND[object.kind]?.(object);
