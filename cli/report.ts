import {getSystemErrorMap} from 'node:util';

/** Progress and warnings go to stderr, so that stdout can be redirected. */
export const note = (line: string): void => console.error(line);

const VERBS: Record<string, string> = {
  access: 'write to',
  copyfile: 'write',
  mkdir: 'create the folder',
  mkdtemp: 'create the folder',
  open: 'open',
  read: 'read',
  rename: 'write',
  rm: 'remove',
  rmdir: 'remove',
  scandir: 'list',
  spawn: 'run',
  symlink: 'write',
  unlink: 'remove',
  write: 'write',
};

/** Where the system's own words would mislead, by call and code. */
const REASONS: Record<string, string> = {
  'mkdir EEXIST': 'a file has that name',
  'mkdir ENOTDIR': 'a part of that path is a file',
  'open ENOENT': 'it or its folder does not exist',
  'spawn ENOENT': 'it is not installed, or not on PATH',
};

function systemFailure({syscall = '', code, errno = 0, path, dest}: NodeJS.ErrnoException & {dest?: string}): string {
  const call = syscall.replace(/Sync| .*/g, '');
  const reason = REASONS[`${call} ${code}`] ?? getSystemErrorMap().get(errno)?.[1] ?? code;
  return `Cannot ${VERBS[call] ?? 'use'} ${dest ?? path ?? (call === 'write' ? 'the output' : 'the input')}: ${reason}.`;
}

export function causeOf(error: unknown): string {
  if (error instanceof AggregateError) return error.errors.map(causeOf).join(' ');
  if (!(error instanceof Error)) return String(error);
  if ('syscall' in error && error.syscall === 'uv_os_homedir') return 'This user has no home directory. Set HOME.';
  const isOfFiles = 'syscall' in error && ('path' in error || ['read', 'write'].includes(String(error.syscall)));
  return isOfFiles ? systemFailure(error as NodeJS.ErrnoException) : error.message;
}
