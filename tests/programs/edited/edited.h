#ifdef EDIT_RENAME
#define step renamed_step
#endif

extern volatile int sink;

int work(int n);
int never(int n);
int plugin(int n);
