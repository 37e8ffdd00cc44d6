// For each of CELLS cells, the sum of 39 terms, a cycle later. A term is a field of BITS bits plus
// one more bit, all complemented if it is negative. Numbers are planes: one bit of every cell.
//
// An adder has room for the sign of one term only. So the terms go one by one into three carry-save
// chains, and what overflows those is counted apart.
module wattle_sum #(
    parameter BITS = 2,
    parameter CELLS = 4
) (
    input                              clk,
    input      [39*(BITS+1)*CELLS-1:0] terms,  // each is the one bit, and then the field
    input      [                 38:0] negative,
    output     [   (BITS+6)*CELLS-1:0] most,  // the sum is these two
    output reg [       BITS*CELLS-1:0] rest
);
  localparam ROW = BITS * CELLS, TERM = ROW + CELLS, LENGTH = 13;

  wire [ROW-1:0] sums[0:38]  /* verilator split_var */;
  wire [ROW-1:0] carries[0:38]  /* verilator split_var */;
  wire [ROW-1:0] rows[0:13]  /* verilator split_var */;
  wire [40*CELLS-1:0] overflows;

  genvar chain, step;
  generate
    for (chain = 0; chain < 3; chain = chain + 1) begin : chains
      localparam FIRST = LENGTH * chain, LAST = FIRST + LENGTH - 1;
      wire [TERM-1:0] first = terms[TERM*FIRST+:TERM] ^ {TERM{negative[FIRST]}};

      assign {carries[FIRST], sums[FIRST]} = {{ROW{1'b0}}, first[TERM-1:CELLS]};
      for (step = 1; step < LENGTH; step = step + 1) begin : steps
        localparam T = FIRST + step;
        wattle_adders #(.WIDTH(ROW), .SIGNED(CELLS)) adders (
            .a(sums[T-1]), .b({carries[T-1][ROW-CELLS-1:0], terms[TERM*T+:CELLS]}),
            .c(terms[TERM*T+CELLS+:ROW]), .negative(negative[T]), .sum(sums[T]), .carries(carries[T]));
        assign overflows[CELLS*(3*(step-1)+chain)+:CELLS] = carries[T][ROW-1-:CELLS];
      end
      assign rows[2*chain] = sums[LAST];
      assign rows[2*chain+1] = {carries[LAST][ROW-CELLS-1:0], first[CELLS-1:0]};
    end

    // From six rows to two.
    for (step = 0; step < 4; step = step + 1) begin : joins
      wire [ROW-1:0] carried;
      wattle_adders #(.WIDTH(ROW)) adders (
          .a(rows[3*step]), .b(rows[3*step+1]), .c(rows[3*step+2]), .negative(1'b0),
          .sum(rows[6+2*step]), .carries(carried));
      assign {overflows[CELLS*(36+step)+:CELLS], rows[7+2*step]} = {carried, {CELLS{1'b0}}};
    end
  endgenerate

  wire [CELLS-1:0] lowest_overflow;
  wire [20*CELLS-1:0] twenty;
  wire [10*CELLS-1:0] ten;
  wire [5*CELLS-1:0] five;
  wire [2*CELLS-1:0] two;
  reg [20*CELLS-1:0] held;
  reg [TERM-1:0] low;

  wattle_count #(.COUNT(40), .CELLS(CELLS)) ones (overflows, lowest_overflow, twenty);

  always @(posedge clk) {held, low, rest} <= {twenty, lowest_overflow, rows[12], rows[13]};

  assign most[TERM-1:0] = low;
  wattle_count #(.COUNT(20), .CELLS(CELLS)) twos (held, most[TERM+:CELLS], ten);
  wattle_count #(.COUNT(10), .CELLS(CELLS)) fours (ten, most[TERM+CELLS+:CELLS], five);
  wattle_count #(.COUNT(5), .CELLS(CELLS)) eights (five, most[TERM+2*CELLS+:CELLS], two);
  wattle_count #(.COUNT(2), .CELLS(CELLS)) sixteens (
      two, most[TERM+3*CELLS+:CELLS], most[TERM+4*CELLS+:CELLS]);
endmodule
