/* The solver's queues: 32-bit notes sorted into a box for each row of the table. A Mail belongs to
 * one thread, which posts the notes of the next round while any thread reads those of this one. It
 * starts as {0}, and its holder calls mail_free once nobody reads. */
#pragma once

#include "common/ai/layout.h"

enum { MAIL_SHEET_NOTES = 253 };

typedef struct MailSheet {
    struct MailSheet *next;
    uint32_t count, notes[MAIL_SHEET_NOTES];
} MailSheet;

typedef struct {
    MailSheet *sheets; /* the newest first */
    uint32_t *next, *end;
} MailBox;

typedef struct {
    MailBox posted[LAYOUT_MAX_ROWS];
    MailSheet *delivered[LAYOUT_MAX_ROWS];
    MailSheet *spare, *slabs;
    bool failed; /* memory ran out, and notes were lost */
} Mail;

bool mail_add_sheet(Mail *mail, MailBox *box);

static inline void mail_post(Mail *mail, int row, uint32_t note) {
    MailBox *box = &mail->posted[row];
    if (box->next != box->end || mail_add_sheet(mail, box)) *box->next++ = note;
}

/* Between rounds: moves what was posted to `delivered`, and returns whether there was anything. */
bool mail_deliver(Mail *mail);

/* Takes over a sheet that has been read, from any Mail, and returns the one after it. */
MailSheet *mail_recycle(Mail *mail, MailSheet *sheet);

void mail_free(Mail *mail);
