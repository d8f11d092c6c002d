import { createHash } from 'node:crypto';
import type { ApiClient } from '../../cluster/ApiClient';
import { Recent } from '../Recent';

/** How long a revoked token or right can go on working. */
export const REVIEW_LIFE_MS = 30_000;
const REVIEW_TIMEOUT_MS = 3000;

export interface User {
  username: string;
  uid?: string;
  groups?: string[];
  extra?: Record<string, string[]>;
}

export type Question =
  | { resourceAttributes: { verb: string; group: string; resource: string; namespace?: string } }
  | { nonResourceAttributes: { verb: string; path: string } };

/** Asks one cluster who a token belongs to, and what they may do. Each method throws if it cannot be asked. */
export class Reviewer {
  /** Why the last review failed, if it did. */
  fault: string | null = null;
  // Apart, so that a flood of bad tokens does not push out the rights.
  private readonly users = new Recent<User | null>(REVIEW_LIFE_MS, 10_000);
  private readonly answers = new Recent<boolean>(REVIEW_LIFE_MS, 100_000);

  constructor(
    private readonly client: ApiClient,
    private readonly onFault: (message: string) => void,
  ) {}

  get cluster(): string {
    return this.client.name;
  }

  identify(token: string): Promise<User | null> {
    return this.users.get(createHash('sha256').update(token).digest('base64'), async () => {
      const status = await this.review<{ authenticated?: boolean; user: User }>('authentication', 'TokenReview', {
        token,
      });
      return status.authenticated === true ? status.user : null;
    });
  }

  allows({ username, uid, groups, extra }: User, question: Question): Promise<boolean> {
    const spec = { user: username, uid, groups, extra, ...question };
    return this.answers.get(JSON.stringify(spec), async () => {
      return (await this.review<{ allowed?: boolean }>('authorization', 'SubjectAccessReview', spec)).allowed === true;
    });
  }

  private async review<Status>(area: string, kind: string, spec: object): Promise<Status> {
    const apiVersion = `${area}.k8s.io/v1`;
    try {
      const { status } = await this.client.json<{ status: Status }>({
        method: 'POST',
        path: `/apis/${apiVersion}/${kind.toLowerCase()}s`,
        body: { apiVersion, kind, spec },
        signal: AbortSignal.timeout(REVIEW_TIMEOUT_MS),
      });
      this.fault = null;
      return status;
    } catch (error) {
      const { name, message, code } = error as NodeJS.ErrnoException;
      const cause = name === 'AbortError' ? `no answer in ${REVIEW_TIMEOUT_MS / 1000} s` : message || code;
      // Whatever answered may quote the request.
      const fault = `A ${kind} failed: ${'token' in spec ? cause?.replaceAll(String(spec.token), '…') : cause}.`;
      if (this.fault === null) this.onFault(fault);
      throw new Error((this.fault = fault));
    }
  }
}
