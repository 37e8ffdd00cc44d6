/* Running a program that is installed beside this one. */
#ifndef KIT_SIBLING_H
#define KIT_SIBLING_H

/* Replaces this process, and returns only on failure. arguments[0] is overwritten. */
int sibling_run(const char *program, const char *own_name, char **arguments);

#endif
