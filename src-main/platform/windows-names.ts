// Names that Windows, or git on Windows, cannot take as they stand. Git passes over them without failing.
const SIGNS = /[\p{Cc}<>:"|?*]|[. ]$/u;
const DEVICE = /^(CON|CONIN\$|CONOUT\$|PRN|AUX|NUL|COM[1-9]|LPT\d) *(\.|$)/i;
/** As HEARTB~1.MD, which is a second name of HEARTBEAT.md, and would get round every rule about that file. */
const SHORT_FORM = /^(?=[^.]{3,8}(\.[^.]{1,3})?$)[^.]+~\d+(\.|$)/;

/** Takes a path with forward slashes. */
export const isUnfitForWindows = (path: string): boolean =>
  path
    .split('/')
    .some((name) => !/^\.\.?$/.test(name) && [SIGNS, DEVICE, SHORT_FORM].some((shape) => shape.test(name)));
