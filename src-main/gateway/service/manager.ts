export interface ServiceDefinition {
  command: string[];
  variables: Record<string, string>;
  log: string;
}

/** A system's own keeper of a user's services. Commands are a program and its arguments. */
export interface ServiceManager {
  file: string;
  render(definition: ServiceDefinition): Promise<string> | string;
  /** Makes it start with each login. */
  enable: string[][];
  disable: string[][];
  /** For a manager whose `disable` returns before it has finished: succeeds until it has. */
  isLoaded?: string[][];
  start: string[][];
  /** What else a server needs. */
  advice?: string;
}
