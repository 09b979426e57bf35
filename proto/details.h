/* What a class list says of a member. It is for the host alone. */
#pragma once

#include "common/base/text.h"

/* Each is empty if it is not known. */
typedef struct {
    char full_name[101], student_id[41], section[81];
} MemberDetails;

static inline bool member_details_fit(const MemberDetails *details) {
    return text_printable_length(details->full_name) >= 0 &&
           text_printable_length(details->student_id) >= 0 &&
           text_printable_length(details->section) >= 0;
}

/* Writes those that are known, as fields of the open object. */
void write_member_details(Buf *out, const MemberDetails *details);
