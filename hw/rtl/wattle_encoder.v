// Holds the response, and gives it out as sigEncode (FIPS 204, Algorithm 26), in beats of BYTES.
// Nothing leaves it unless `ready` is high.
//
// The signature is a row of words as wide as z is read, with the commitment at the end of the first.
// A beat is a window on two neighbours.
module wattle_encoder #(
    parameter WIDTH = 1,
    parameter BYTES = 4
) (
    input                   clk,
    input                   wipe,  // for 256 / WIDTH cycles or more, and not while ready
    input                   z_write,
    input  [           7:0] z_column,
    input  [4*WIDTH*18-1:0] z,
    input                   hints_write,
    input  [   4*WIDTH-1:0] hints,
    input                   ready,
    input  [         255:0] commitment,
    output                  valid,
    output [   8*BYTES-1:0] beat,
    output                  is_last,
    input                   take
);
  function integer common_divisor(input integer a, input integer b, input integer c);
    integer d;
    for (d = 1; d <= a; d = d + 1) if (a % d == 0 && b % d == 0 && c % d == 0) common_divisor = d;
  endfunction

  localparam SPAN = 1 << $clog2(WIDTH), WORD = 9 * SPAN, WORD_BITS = 8 * WORD;
  localparam HEAD = (32 + WORD - 1) / WORD, TAIL = (84 + WORD - 1) / WORD;
  // The window moves in steps of this many bytes.
  localparam GRAIN = common_divisor(32, WORD, BYTES);
  localparam [31:0] Z_AT = HEAD, HINTS_AT = Z_AT + 2304 / WORD, LAST_BEAT = 2419 / BYTES;
  localparam [31:0] GRAINS = WORD / GRAIN, STEP = BYTES / GRAIN, FIRST_GRAIN = (HEAD * WORD - 32) / GRAIN;

  reg [8:0] index;  // of the later word
  reg [4:0] grain;
  reg [9:0] beats;
  reg [WORD_BITS-1:0] earlier, later;
  reg [2*WORD_BITS-1:0] window;

  wire [WORD_BITS-1:0] z_word;
  wire [84*8-1:0] hint_bytes;
  wire hints_done;
  wire [4:0] next_grain = grain + STEP[4:0];
  wire advances = index == 0 || (take && next_grain >= GRAINS[4:0]);
  wire [8:0] next_index = !ready ? 0 : index + {8'd0, advances};
  /* verilator lint_off UNUSEDSIGNAL */
  wire [8:0] z_index = next_index - Z_AT[8:0];
  wire [(HEAD+1)*WORD_BITS+255:0] head = {{WORD_BITS{1'b0}}, commitment, {HEAD * WORD_BITS{1'b0}}} >> 256;
  wire [TAIL*WORD_BITS+671:0] tail = {{TAIL * WORD_BITS{1'b0}}, hint_bytes};
  /* verilator lint_on UNUSEDSIGNAL */

  wattle_response #(.WIDTH(WIDTH), .SPAN(SPAN)) held_z (
      .clk(clk), .wipe(wipe), .write(z_write), .first_column(z_column), .row(z),
      .word_at(z_index[7-$clog2(SPAN):0]), .word(z_word));
  wattle_hints #(.WIDTH(WIDTH), .COLUMNS(4 * SPAN)) held_hints (
      .clk(clk), .wipe(wipe), .write(hints_write), .row(hints), .ready(ready), .done(hints_done),
      .bytes(hint_bytes));

  integer n;
  always @* begin
    later = {WORD_BITS{ready && index >= Z_AT[8:0] && index < HINTS_AT[8:0]}} & z_word;
    for (n = 0; n < HEAD; n = n + 1)
      later = later | {WORD_BITS{ready && index == n[8:0]}} & head[WORD_BITS*n+:WORD_BITS];
    for (n = 0; n < TAIL; n = n + 1)
      later = later | {WORD_BITS{ready && index == HINTS_AT[8:0] + n[8:0]}} & tail[WORD_BITS*n+:WORD_BITS];
    window = {later, earlier};
    for (n = $clog2(GRAINS) - 1; n >= 0; n = n - 1) if (grain[n]) window = window >> (8 * GRAIN << n);
  end

  assign valid = ready && index != 0 && (index < HINTS_AT[8:0] || hints_done);
  assign beat = window[8*BYTES-1:0];
  assign is_last = beats == LAST_BEAT[9:0];

  always @(posedge clk) begin
    index <= next_index;
    if (advances || !ready) earlier <= later;
    if (take) {grain, beats} <= {advances ? next_grain - GRAINS[4:0] : next_grain, beats + 10'd1};
    if (!ready) {grain, beats} <= {FIRST_GRAIN[4:0], 10'd0};
  end
endmodule
