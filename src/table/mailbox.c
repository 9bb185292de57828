#include "table/mailbox.h"

#include "base/memory.h"

struct mail *mail_create(size_t words) {
  return memory_alloc(sizeof(struct mail) + words * sizeof(uint64_t));
}

void mailbox_create(struct mailbox *box) {
  atomic_init(&box->newest, NULL);
  atomic_init(&box->sleeping, false);
  sem_init(&box->bell, 0, 0);
}

void mailbox_destroy(struct mailbox *box) {
  for (struct mail *mail = mailbox_take(box), *next; mail; mail = next) {
    next = mail->next;
    memory_free(mail);
  }
  sem_destroy(&box->bell);
}

void mailbox_ring(struct mailbox *box) {
  if (box->sleeping && atomic_exchange(&box->sleeping, false)) sem_post(&box->bell);
}

void mailbox_post(struct mailbox *box, struct mail *mail) {
  struct mail *newest = box->newest;
  do mail->next = newest;
  while (!atomic_compare_exchange_weak(&box->newest, &newest, mail));
  mailbox_ring(box);
}

struct mail *mailbox_take(struct mailbox *box) {
  return box->newest ? atomic_exchange(&box->newest, NULL) : NULL;
}

void mailbox_wait(struct mailbox *box, const atomic_bool *closed, int spins) {
  while (!box->newest && !*closed) {
    if (spins-- > 0) continue;
    // The owner announces its sleep and then looks again; a sender posts and then looks for a sleeper. All
    // four steps are sequentially consistent, so one of the two sees the other.
    box->sleeping = true;
    if (!box->newest && !*closed) sem_wait(&box->bell);
    box->sleeping = false;
  }
}
