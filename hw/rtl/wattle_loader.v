// Cuts the 1,344 words of an attempt into its 3,072 coefficients, one in each cycle: w1, w0, then y.
//
// It also finds the row with the coefficient of w0 or y that is nearest to its bound. Nearly every
// attempt that is rejected is rejected there.
module wattle_loader #(
    parameter WIDTH = 1
) (
    input             clk,
    input             restart,
    input             put,
    input      [31:0] word,
    output            ready,  // for a word
    output            draining,
    output            begun,
    // The words of w1, by their place in the SHAKE256 blocks of mu || w1. A block is three entries
    // of 12, 12 and 10 words.
    output            hashed_write,
    output reg [ 4:0] hashed_entry,
    output reg [ 3:0] hashed_column,
    output            write,
    output     [ 1:0] part,
    output     [ 1:0] polynomial,
    output reg [ 7:0] row,
    output reg [ 2:0] place,  // in the row
    output     [17:0] value,  // of w1, whether each coefficient of the row so far is zero
    output reg        commit,  // the attempt is whole
    output reg [ 7:0] riskiest_row
);
  localparam [31:0] LAST_PLACE = WIDTH - 1;
  localparam [10:0] W1_WORDS = 192, WORDS = 1344;
  localparam [1:0] W1 = 0, Y = 2;
  localparam [17:0] GAMMA_GAP = 131072 - 95232;

  reg [48:0] bits;
  reg [5:0] held;
  reg [10:0] words;
  reg [11:0] index;  // part, polynomial, column
  reg [1:0] third;
  reg [7:0] zeros;
  reg [17:0] least_room;

  wire in_w1 = index[11:10] == W1;
  wire [5:0] size = in_w1 ? 6 : 18;
  wire [5:0] left = write ? held - size : held;
  wire [48:0] rest = !write ? bits : in_w1 ? bits >> 6 : bits >> 18;
  // To within one, gamma1 less the coefficient's size; y's bound is further out than w0's.
  wire [17:0] room = {1'b0, bits[16:0] ^ {17{bits[17]}}} + (index[11:10] == Y ? GAMMA_GAP : 18'd0);

  assign write = held >= size;
  assign {part, polynomial} = index[11:8];
  // wattle_judge says why 78 comes off.
  assign value = in_w1 ? {10'd0, zeros | {7'd0, bits[5:0] == 0} << place} : bits[17:0] - 18'd78;
  assign begun = words != 0;
  assign ready = left < 18 && words != WORDS;
  assign draining = write || commit;
  assign hashed_write = put && words < W1_WORDS;

  always @(posedge clk) begin
    // Every size is even.
    bits <= rest | (put ? {17'd0, word} << {left[4:1], 1'b0} : 49'd0);
    held <= put ? left + 32 : left;
    commit <= write && index == {Y, 10'h3ff};
    if (put) words <= words + 1;
    if (hashed_write) hashed_column <= hashed_column + 1;
    if (hashed_write && hashed_column == (third == 2 ? 9 : 11))
      {hashed_entry, hashed_column, third} <= {hashed_entry + 5'd1, 4'd0, third == 2 ? 2'd0 : third + 2'd1};
    if (write) begin
      {index, place, zeros} <= {index + 12'd1, place + 3'd1, value[7:0]};
      if (place == LAST_PLACE[2:0]) {row, place, zeros} <= {row + 8'd1, 11'd0};
      if (&index[7:0]) {row, place, zeros} <= 0;
    end
    if (write && !in_w1 && room < least_room) begin
      least_room <= room;
      riskiest_row <= row;
    end
    if (restart || commit) begin
      bits <= 0;
      held <= 0;
      words <= 0;
      index <= 0;
      commit <= 0;
      {row, place, zeros} <= 0;
      // mu has the first 16 words.
      {hashed_entry, hashed_column, third} <= {5'd1, 4'd4, 2'd1};
      least_room <= ~18'd0;
      riskiest_row <= 0;
    end
  end
endmodule
