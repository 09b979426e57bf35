#include "common/ai/mail.h"

#include "common/ai/pages.h"

enum { SLAB_BYTES = 4 << 20 };

/* A slab's first sheet only chains it to the others. */
static bool add_slab(Mail *mail) {
    MailSheet *slab = mail->failed ? NULL : pages_new(SLAB_BYTES);
    mail->failed = !slab;
    if (!slab) return false;
    slab->next = mail->slabs;
    mail->slabs = slab;
    for (size_t i = 1; i < SLAB_BYTES / sizeof *slab; i++) mail_recycle(mail, &slab[i]);
    return true;
}

bool mail_add_sheet(Mail *mail, MailBox *box) {
    if (!mail->spare && !add_slab(mail)) return false;
    MailSheet *sheet = mail->spare;
    mail->spare = sheet->next;
    sheet->next = box->sheets;
    sheet->count = MAIL_SHEET_NOTES;
    *box = (MailBox){sheet, sheet->notes, sheet->notes + MAIL_SHEET_NOTES};
    return true;
}

bool mail_deliver(Mail *mail) {
    bool any = false;
    for (int row = 0; row < LAYOUT_MAX_ROWS; row++) {
        MailBox *box = &mail->posted[row];
        if (box->sheets) box->sheets->count = (uint32_t)(box->next - box->sheets->notes);
        any |= box->sheets != NULL;
        mail->delivered[row] = box->sheets;
        *box = (MailBox){0};
    }
    return any;
}

MailSheet *mail_recycle(Mail *mail, MailSheet *sheet) {
    MailSheet *next = sheet->next;
    sheet->next = mail->spare;
    mail->spare = sheet;
    return next;
}

void mail_free(Mail *mail) {
    while (mail->slabs) {
        MailSheet *slab = mail->slabs;
        mail->slabs = slab->next;
        pages_free(slab, SLAB_BYTES);
    }
}
