import type { Decision } from '../decision/model';
import type { KubeObject, ResourceType } from '../kube/resource';

export interface ReadingContext {
  warn(message: string): void;
}

/** One kind of record that a scheduler writes. */
export interface Format {
  /** The types that it reads, from files and from a cluster. */
  resources: ResourceType[];
  /** The name of a subject's resource, where one follows from its id. It spares listing them all. */
  nameOfSubject?(id: string): string;
  /** May throw `InvalidRecord` where not even the attempt can be identified. */
  read(resource: KubeObject, context: ReadingContext): Iterable<Decision>;
}
