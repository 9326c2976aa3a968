// A command checks each schema about once, so compiling one costs more than it saves. This must precede them all.
import * as z from 'zod';

z.config({ jitless: process.argv[2] !== 'gateway' });
