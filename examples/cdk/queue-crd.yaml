apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.shop.example.com
spec:
  group: shop.example.com
  scope: Namespaced
  names: {kind: Queue, plural: queues}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          description: Holds messages until a worker takes them.
          required: [spec]
          properties:
            spec:
              type: object
              required: [partitions]
              properties:
                partitions: {type: integer, description: How many workers can read at once.}
                durable: {type: boolean, description: Keeps the messages over a restart.}
                delivery: {type: string, enum: [AtLeastOnce, AtMostOnce], default: AtLeastOnce}
