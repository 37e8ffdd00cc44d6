/* Timing the checks of the study's sample. Each takes about `seconds` at most, and fails on a wrong
 * verdict. */
#ifndef MEASURE_LEDGER_TIMING_H
#define MEASURE_LEDGER_TIMING_H

#include "measure/ledger/sample.h"
#include "measure/ledger/study.h"

/* Sets verify_ns and refuse_ns. */
bool ledger_time_signatures(ledger_study_result *result, const ledger_sample *sample,
                            double seconds);

/* Sets the block's size and times, in the layout of the sample's rules. It runs result->validations
 * on result->threads, and lowers the former if time runs out. */
bool ledger_time_block(ledger_study_result *result, const ledger_sample *sample, double seconds);

#endif
