#include "proto/details.h"

#include "proto/writer.h"

void write_member_details(Buf *out, const MemberDetails *details) {
    if (*details->full_name) write_text(out, "full_name", details->full_name);
    if (*details->student_id) write_text(out, "student_id", details->student_id);
    if (*details->section) write_text(out, "section", details->section);
}
