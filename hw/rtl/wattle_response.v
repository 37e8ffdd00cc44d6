// Holds z. It comes a few columns of all four polynomials at a time, and leaves in words of 4 * SPAN
// coefficients of one. So column n of polynomial p lies at place (n + SPAN * p) mod (4 * SPAN) of
// the memory's width, and neither way meets a place twice.
module wattle_response #(
    parameter WIDTH = 1,
    parameter SPAN = 1  // WIDTH, rounded up to a power of two
) (
    input                   clk,
    input                   wipe,  // for 256 / SPAN cycles or more
    input                   write,
    input  [           7:0] first_column,
    input  [4*WIDTH*18-1:0] row,
    input  [9:$clog2(4*SPAN)] word_at,
    output reg [4*SPAN*18-1:0] word  // a cycle later
);
  localparam PLACES = 4 * SPAN, LOW = $clog2(PLACES), BITS = PLACES * 18;
  // Columns that always come together share a memory, which fills a block's width.
  localparam TOGETHER = WIDTH % 2 == 0 ? 2 : 1;
  localparam [31:0] COLUMNS = WIDTH, IN_SPAN = SPAN - 1, STEPS = ~((WIDTH & -WIDTH) - 1);

  reg [9:LOW] wipe_at;
  reg [1:0] polynomial;
  reg [BITS-1:0] placed;
  wire [BITS-1:0] stored;
  wire [LOW-1:0] turn = first_column[LOW-1:0] & STEPS[LOW-1:0];
  integer c, stage;

  always @(posedge clk) begin
    wipe_at <= wipe ? wipe_at + 1 : 0;
    polynomial <= word_at[9:8];
  end

  always @* begin
    placed = 0;
    for (c = 0; c < 4 * WIDTH; c = c + 1) if (!wipe) placed[18*(c%4*SPAN+c/4)+:18] = row[18*c+:18];
    for (stage = 0; stage < LOW; stage = stage + 1)
      if (turn[stage]) placed = placed << (18 << stage) | placed >> BITS - (18 << stage);
    word = stored;
    for (stage = 0; stage < 2; stage = stage + 1)
      if (polynomial[stage]) word = word >> (18 * SPAN << stage) | word << BITS - (18 * SPAN << stage);
  end

  genvar m;
  generate
    for (m = 0; m < PLACES / TOGETHER; m = m + 1) begin : memories
      localparam [31:0] PLACE = TOGETHER * m;
      wire [LOW-1:0] unturned = PLACE[LOW-1:0] - turn;
      wire [8:0] in_row = {{9 - LOW{1'b0}}, unturned & IN_SPAN[LOW-1:0]};
      /* verilator lint_off UNUSEDSIGNAL */
      wire [8:0] column = {1'b0, first_column} + in_row;
      /* verilator lint_on UNUSEDSIGNAL */

      wattle_ram #(.WIDTH(18 * TOGETHER), .DEPTH(1024 / PLACES)) response (
          .clk(clk), .write(wipe || (write && in_row < COLUMNS[8:0] && !column[8])),
          .write_at(wipe ? wipe_at : {unturned[LOW-1-:2], column[7:LOW]}),
          .write_data(placed[18*PLACE+:18*TOGETHER]), .read_at(word_at),
          .read_data(stored[18*PLACE+:18*TOGETHER]));
    end
  endgenerate
endmodule
