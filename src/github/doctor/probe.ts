/** One thing that was looked at. Unless it is `ok`, the detail ends with the remedy. */
export interface Probe {
  subject: 'settings' | 'key' | 'permissions' | 'events' | 'installed' | 'webhook' | 'deliveries';
  status: 'ok' | 'note' | 'fault';
  detail: string;
}

export type Result = Omit<Probe, 'subject'>;

export const ok = (detail: string): Result => ({ status: 'ok', detail });
export const note = (detail: string): Result => ({ status: 'note', detail });
export const fault = (detail: string): Result => ({ status: 'fault', detail });
