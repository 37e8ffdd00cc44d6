// Cuts the 1,344 words of an attempt into its 3,072 coefficients, one in each cycle: w1, w0, then y.
//
// It also finds the coefficient of w0 or y that is nearest to its bound. Nearly every attempt that
// is rejected is rejected there.
module wattle_loader (
    input             clk,
    input             restart,
    input             put,
    input      [31:0] word,
    output            ready,  // for a word
    output            draining,
    // The words of w1, by their place in the SHAKE256 blocks of mu || w1.
    output            hashed_write,
    output reg [ 2:0] hashed_block,
    output reg [ 5:0] hashed_column,
    output            write,
    output reg [11:0] index,  // part, polynomial, column
    output     [17:0] value,
    output reg        commit,  // the attempt is whole
    output reg [ 7:0] riskiest_column
);
  localparam [10:0] W1_WORDS = 192, WORDS = 1344;
  localparam [1:0] W1 = 0, Y = 2;
  localparam [17:0] GAMMA_GAP = 131072 - 95232;

  reg [48:0] bits;
  reg [5:0] held;
  reg [10:0] words;
  reg [17:0] least_room;

  wire in_w1 = index[11:10] == W1;
  wire [5:0] size = in_w1 ? 6 : 18;
  wire [5:0] left = write ? held - size : held;
  wire [48:0] rest = !write ? bits : in_w1 ? bits >> 6 : bits >> 18;
  // To within one, gamma1 less the coefficient's size; y's bound is further out than w0's.
  wire [17:0] room = {1'b0, bits[16:0] ^ {17{bits[17]}}} + (index[11:10] == Y ? GAMMA_GAP : 18'd0);

  assign write = held >= size;
  assign value = in_w1 ? {12'd0, bits[5:0]} : bits[17:0];
  assign ready = left < 18 && words != WORDS;
  assign draining = write || commit;
  assign hashed_write = put && words < W1_WORDS;

  always @(posedge clk) begin
    // Every size is even.
    bits <= rest | (put ? {17'd0, word} << {left[4:1], 1'b0} : 49'd0);
    held <= put ? left + 32 : left;
    commit <= write && index == {Y, 10'h3ff};
    if (put) words <= words + 1;
    if (hashed_write) begin
      hashed_column <= hashed_column == 33 ? 0 : hashed_column + 1;
      if (hashed_column == 33) hashed_block <= hashed_block + 1;
    end
    if (write) index <= index + 1;
    if (write && !in_w1 && room < least_room) begin
      least_room <= room;
      riskiest_column <= index[7:0];
    end
    if (restart || commit) begin
      bits <= 0;
      held <= 0;
      words <= 0;
      index <= 0;
      commit <= 0;
      hashed_block <= 0;
      hashed_column <= 16;
      least_room <= ~18'd0;
      riskiest_column <= 0;
    end
  end
endmodule
