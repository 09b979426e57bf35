#include "proto/errors.h"

#include <string.h>

#define ERROR_ROW(name, code, closes) {code, closes},
static const struct {
    const char *code;
    bool closes;
} errors[ERROR_COUNT] = {{"", false}, ERROR_CODES(ERROR_ROW)};

const char *error_code(ErrorCode error) { return errors[error].code; }
bool error_closes(ErrorCode error) { return errors[error].closes; }

ErrorCode error_find(const char *code) {
    for (ErrorCode error = ERROR_NONE + 1; error < ERROR_COUNT; error++)
        if (!strcmp(code, errors[error].code)) return error;
    return ERROR_NONE;
}
