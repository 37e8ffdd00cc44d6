// The sum of 39 fields of a key, each complemented unless its term is negative.
module wattle_sum #(
    parameter BITS = 3,
    parameter SUM_BITS = 8
) (
    input                     clk,
    input      [ 39*BITS-1:0] fields,
    input      [        38:0] negative,
    output reg [SUM_BITS-1:0] sum
);
  reg [SUM_BITS-1:0] total;
  integer t;

  always @* begin
    total = 0;
    for (t = 0; t < 39; t = t + 1)
      total = total + {{SUM_BITS - BITS{1'b0}}, fields[BITS*t+:BITS] ^ {BITS{!negative[t]}}};
  end

  always @(posedge clk) sum <= total;
endmodule
