// Holds the response, and gives it out as the 605 words of sigEncode (FIPS 204, Algorithms 26 and
// 20). It encodes one coefficient in each cycle, ahead of a reader that takes a word in every second.
// Nothing leaves the memory unless `ready` is high.
module wattle_encoder #(
    parameter WIDTH = 1
) (
    input                    clk,
    input                    wipe,  // for 256 / WIDTH cycles or more, and not while ready
    input                    write,
    input  [7:$clog2(WIDTH)] write_at,
    input  [ 4*WIDTH*19-1:0] write_row,
    input                    ready,
    input  [          255:0] commitment,
    output                   valid,
    output [           31:0] word,
    input                    take,
    output                   takes_last
);
  localparam LOW = $clog2(WIDTH);
  localparam [9:0] Z_WORD = 8, HINT_WORD = Z_WORD + 576, LAST_WORD = HINT_WORD + 20;
  localparam [31:0] COLUMNS = WIDTH - 1;

  reg primed;  // the memory's output is coefficient `index`
  reg [10:0] index;  // polynomial and column; 1,024 at the end
  reg [9:0] words;
  reg [63:0] bits;
  reg [6:0] held;
  reg [6:0] hint_count;
  reg [80*8-1:0] hint_columns;
  reg [31:0] hint_ends;
  reg [7:LOW] wipe_at;

  wire in_z = words >= Z_WORD && words < HINT_WORD;
  wire [6:0] left = take && in_z ? held - 32 : held;
  wire pushes = primed && !index[10] && left <= 64 - 18;
  wire [10:0] next_index = index + {10'd0, pushes};
  wire [4*WIDTH*19-1:0] row;

  wattle_ram #(.WIDTH(4 * WIDTH * 19), .DEPTH(256 / WIDTH)) response (
      .clk(clk), .write(write || wipe), .write_at(wipe ? wipe_at : write_at),
      .write_data(wipe ? {4 * WIDTH * 19{1'b0}} : write_row),
      .read_at(next_index[7:LOW]), .read_data(row));

  reg [17:0] z;
  reg hint;
  reg [31:0] hint_word;
  wire [4:0] hint_at = words[4:0] - HINT_WORD[4:0];
  integer c, n;

  always @* begin
    {hint, z} = 0;
    for (c = 0; c < 4 * WIDTH; c = c + 1)
      if ({index[7:0] & COLUMNS[7:0], index[9:8]} == c[9:0]) {hint, z} = row[19*c+:19];
    hint_word = 0;
    for (n = 0; n < 20; n = n + 1) if (hint_at == n[4:0]) hint_word = hint_columns[32*n+:32];
    for (n = 0; n < 4; n = n + 1) if ({hint_at, n[1:0]} >= hint_count) hint_word[8*n+:8] = 0;
  end

  assign valid = !in_z || held >= 32;
  assign takes_last = take && words == LAST_WORD;
  assign word = words < Z_WORD ? commitment[{words[2:0], 5'd0}+:32]
              : in_z ? bits[31:0] : words == LAST_WORD ? hint_ends : hint_word;

  integer h;
  always @(posedge clk) begin
    wipe_at <= wipe ? wipe_at + 1 : 0;
    primed <= 1;
    index <= next_index;
    bits <= (take && in_z ? bits >> 32 : bits) | (pushes ? {46'd0, z} << {left[5:1], 1'b0} : 64'd0);
    held <= pushes ? left + 18 : left;
    if (take) words <= words + 1;
    if (pushes) begin
      for (h = 0; h < 80; h = h + 1) if (hint_count == h[6:0]) hint_columns[8*h+:8] <= index[7:0];
      hint_count <= hint_count + {6'd0, hint};
      if (&index[7:0]) hint_ends <= {1'b0, hint_count + {6'd0, hint}, hint_ends[31:8]};
    end
    if (!ready) {primed, index, words, bits, held, hint_count} <= 0;
  end
endmodule
