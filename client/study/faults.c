#include "client/study/faults.h"

#include "client/study/count.h"
#include "proto/writer.h"

uint64_t faults_total(const Faults *faults) {
    uint64_t total = 0;
    for (AnswerKind kind = 0; kind < ANSWER_KIND_COUNT; kind++) total += faults->counts[kind];
    return total;
}

void faults_describe(const Faults *faults, Buf *out) {
    const char *joint = "";
    for (AnswerKind kind = 0; kind < ANSWER_KIND_COUNT; kind++) {
        if (!faults->counts[kind]) continue;
        buf_printf(out, "%s%s %s", joint, count_write(faults->counts[kind]).text,
                   answer_kind_name(kind));
        joint = ", ";
    }
    if (!*joint) buf_add_text(out, "none");
}

void faults_write_json(const Faults *faults, Buf *out, const char *key) {
    write_object(out, key);
    for (AnswerKind kind = 0; kind < ANSWER_KIND_COUNT; kind++)
        if (faults->counts[kind])
            write_int(out, answer_kind_name(kind), (int64_t)faults->counts[kind]);
    write_object_end(out);
}
