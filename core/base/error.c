#include "core/base/error.h"

#include <errno.h>

GQuark eg_error_quark(void) { return g_quark_from_static_string("egret-error"); }

void eg_set_errno_error(GError **err, const char *verb, const char *path) {
    const char *cause = g_strerror(errno);
    g_set_error(err, EG_ERROR, EG_EIO, "cannot %s %s: %s", verb, path, cause);
}

const char *eg_error_name(const GError *error) {
    static const char *const names[] = {[EG_ENOMEM] = "MEMORY", [EG_EIO] = "IO",        [EG_EFORMAT] = "FORMAT",
                                        [EG_EARG] = "ARGUMENT", [EG_ESHAPE] = "SHAPE",  [EG_ENAME] = "NAME",
                                        [EG_ETYPE] = "TYPE",    [EG_ESTATE] = "STATE",  [EG_EDATA] = "DATA",
                                        [EG_EUSAGE] = "USAGE",  [EG_ECANCEL] = "CANCEL"};
    return names[error->domain == EG_ERROR ? error->code : EG_EIO];
}
